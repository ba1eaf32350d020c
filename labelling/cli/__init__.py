"""The commands that need no alerts. Their imports are lazy, so that `--help` is quick."""

from labelling.cli.backups import backup
from labelling.cli.exchange import labels
from labelling.cli.footage import footage, new
from labelling.cli.packs import pack
from labelling.cli.standard import standard
from labelling.cli.tasks import tasks
from labelling.cli.video import clip, scan, still

COMMANDS = [new, footage, scan, still, clip, standard, tasks, labels, pack, backup]
