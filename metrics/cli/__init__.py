"""The manager's commands. Each imports what it needs when it runs, so that `--help` is quick."""

from metrics.cli import analysis, measures
from metrics.cli.alerts import alerts
from metrics.cli.clocks import clocks
from metrics.cli.results import report, rules, score

COMMANDS = [alerts, clocks, rules, score, report, *analysis.COMMANDS, *measures.COMMANDS]
