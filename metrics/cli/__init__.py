"""The manager's commands. Their imports are lazy, so that `--help` is quick."""

from metrics.cli import analysis, measures, plan, report, trend
from metrics.cli.agreement import agreement
from metrics.cli.alerts import alerts
from metrics.cli.clocks import clocks
from metrics.cli.results import correct, rules, score

COMMANDS = [
    agreement,
    alerts,
    clocks,
    rules,
    score,
    correct,
    *report.COMMANDS,
    *trend.COMMANDS,
    *plan.COMMANDS,
    *analysis.COMMANDS,
    *measures.COMMANDS,
]
