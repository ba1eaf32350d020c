"""The manager's commands. Each imports what it needs when it runs, so that `--help` is quick."""

from metrics.cli import analysis, measures, plan
from metrics.cli.alerts import alerts
from metrics.cli.clocks import clocks
from metrics.cli.results import correct, report, rules, score

COMMANDS = [
    alerts,
    clocks,
    rules,
    score,
    correct,
    report,
    *plan.COMMANDS,
    *analysis.COMMANDS,
    *measures.COMMANDS,
]
