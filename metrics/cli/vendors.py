"""The plan's commands for what vendors declare of their systems."""

from pathlib import Path

import click

from labelling.cli.terminal import in_study_zone, study_argument, table_options, warn
from labelling.names import counted
from metrics.cli.options import open_study, system_option
lazy from labelling.tables import ReadOptions, parse_time, read_table
lazy from metrics.plan.vendors import (
    TRAINING_DATES,
    declare_training_dates,
    declare_training_files,
    declare_version,
)
lazy from metrics.systems import find_system


@click.command()
@study_argument
@click.argument("version")
@system_option
@click.option(
    "--since", metavar="TIME", help="When it went live. Leave it out for the one that the pilot began with."
)
def version(path: Path, version: str, name: str | None, since: str | None) -> None:
    """Record a system's version. Results are split where it changes."""
    with open_study(path) as study:
        went_live = parse_time(since, study.zone.key) if since else None
        declare_version(study, find_system(study, name), version, went_live)


@click.command()
@study_argument
@click.argument("files", metavar="[FOOTAGE]...", nargs=-1, type=Path)
@system_option
@click.option("--dates", type=Path, metavar="FILE", help="A table of [camera, ]start, end.")
@table_options
def training(
    path: Path, files: list[Path], name: str | None, dates: Path | None, reading: ReadOptions
) -> None:
    """Record the footage or the dates that a vendor trained on."""
    if not files and not dates:
        raise click.UsageError("Give video files, or a table of dates (--dates).")
    with open_study(path) as study, study.transaction():
        system = find_system(study, name)
        count = declare_training_files(study, system, files) if files else 0
        if dates:
            table = read_table(dates, TRAINING_DATES, in_study_zone(reading, study))
            warn(table.notes)
            count += declare_training_dates(study, system, table)
    click.echo(f"Recorded {counted(count, 'item')} of training data.")


COMMANDS = [version, training]
