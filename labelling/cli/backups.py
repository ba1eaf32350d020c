"""Commands for a study's backups."""

from pathlib import Path
lazy from collections import Counter

import click

from labelling.cli.terminal import json_option, print_rows, progress_bar, study_argument
from labelling.errors import Refusal
lazy from labelling.study import Study, backups
lazy from labelling.study.backups import back_up, list_backups


@click.group()
def backup() -> None:
    """Make, list and restore backups. The windows make them by themselves."""


@backup.command()
@study_argument
def make(path: Path) -> None:
    """Back up a study, unless it is unchanged since its newest backup."""
    with Study(path), progress_bar("Backing up") as progress:
        click.echo(f"Backed up in {back_up(path, progress).file}")


@backup.command("list")
@click.argument("path", metavar="[STUDY]", type=Path, required=False)
@json_option
def list_them(path: Path | None, as_json: bool) -> None:
    """List a study's backups, or those of every study, newest first."""
    rows, numbers = [], Counter[Path]()
    for each in list_backups(path):
        numbers[each.study] += 1
        rows.append(
            {"number": numbers[each.study], "made": each.when, "bytes": each.size, "study": str(each.study)}
        )
    if not rows:
        click.echo("There is no backup yet.", err=True)
    print_rows(rows, as_json)


@backup.command()
@study_argument
@click.option("--number", type=click.IntRange(1), default=1, help="As listed. By default, the newest.")
@click.option("--into", type=Path, metavar="FOLDER", help="By default, where the study was.")
def restore(path: Path, number: int, into: Path | None) -> None:
    """Make a study from a backup. STUDY may be damaged or gone, and is never replaced."""
    found = backups.list_backups(path)
    if number > len(found):
        which = f"backup {number}" if found else "backup"
        raise Refusal(f"This computer has no {which} of {path}. See: truthreel backup list")
    chosen = found[number - 1]
    click.echo(f"Restored the backup of {chosen.when} as {backups.restore(chosen, into)}")
