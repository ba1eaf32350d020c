"""The commands that need no alerts. Each imports what it needs when it runs, so that `--help` is quick."""

from labelling.cli.footage import footage, new, still
from labelling.cli.labels import labels, standard, tasks

COMMANDS = [new, footage, still, standard, tasks, labels]
