"""The plan's commands for choosing footage to review."""

from datetime import datetime
from pathlib import Path

import click

from labelling.cli.terminal import in_study_zone, json_option, print_rows, study_argument, table_options, warn
from metrics.cli.options import days_option, open_study
lazy from labelling.clocks import json_time
lazy from labelling.exchange.csv_files import write_csv
lazy from labelling.tables import ReadOptions, read_table
lazy from metrics.plan.draws import draw, export_list
lazy from metrics.plan.incidents import INCIDENTS, import_incidents
lazy from metrics.plan.progress import next_week
lazy from metrics.plan.sources import Source
lazy from metrics.plan.state import require_plan


@click.command("draw")
@study_argument
@click.option("--source", type=click.Choice(["sweep", "alert-clips"]), default="sweep", show_default=True)
@days_option("--days", "By default, the next week not yet drawn.")
def draw_days(path: Path, source: str, days: tuple[datetime, datetime] | None) -> None:
    """Choose some days' footage for review."""
    with open_study(path) as study:
        if days:
            first, last = (day.date() for day in days)
        else:
            first, last = next_week(study, require_plan(study), Source(source))
        click.echo(f"{first} to {last}: {draw(study, Source(source), first, last).summary()}")


@click.command()
@study_argument
@click.option("--out", type=Path, metavar="FILE.csv", help="By default it is printed.")
@json_option
def wanted(path: Path, out: Path | None, as_json: bool) -> None:
    """List the footage that the recorder's operator must export."""
    with open_study(path) as study:
        table, zone = export_list(study), study.zone
    if out:
        write_csv(table, out, zone)
    else:
        rows = [
            {"camera": camera, "start": json_time(start, zone), "end": json_time(end, zone)}
            for camera, start, end in table.itertuples(index=False)
        ]
        print_rows(rows, as_json)


@click.command()
@study_argument
@click.argument("file", type=Path)
@click.option("--staged", is_flag=True, help="They were acted out, not reported.")
@table_options
def incidents(path: Path, file: Path, staged: bool, reading: ReadOptions) -> None:
    """Make a task of each row of a log: camera, start[, end][, type][, prompted]."""
    with open_study(path) as study:
        table = read_table(file, INCIDENTS, in_study_zone(reading, study))
        warn(table.notes)
        click.echo(import_incidents(study, table, Source.STAGED if staged else Source.REPORTED).summary())


COMMANDS = [draw_days, wanted, incidents]
