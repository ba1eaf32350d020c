"""Commands for what the manager tells the analysis: settings and condition spans."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from labelling.cli.terminal import (
    in_study_zone,
    json_option,
    print_json,
    print_rows,
    read,
    rejects_option,
    study_argument,
    table_options,
    zone_option,
)
from labelling.names import counted
from metrics.analysis.settings import load_settings, save_settings
from metrics.cli.options import open_study, setting_options
lazy from labelling.clocks import json_time
lazy from labelling.tables import ReadOptions, parse_time
lazy from metrics.analysis.conditions import (
    CONDITIONS,
    Condition,
    add_conditions,
    from_table,
    list_conditions,
    remove_conditions,
)


@click.command()
@study_argument
@setting_options
@json_option
def settings(path: Path, given: dict[str, Any], as_json: bool) -> None:
    """Show or change the site's position and what the results assume."""
    with open_study(path) as study:
        save_settings(study, replace(load_settings(study), **given))
        values = asdict(load_settings(study))
    if as_json:
        print_json(values)
        return
    shown = {
        key: ", ".join(map(str, each)) if isinstance(each, tuple) else each for key, each in values.items()
    }
    print_rows([{"setting": key.replace("_", "-"), "value": each} for key, each in shown.items()], False)


@click.group()
def conditions() -> None:
    """Spans of rain, fog and the like, by which results can be sliced."""


@conditions.command()
@study_argument
@click.argument("name")
@click.option("--from", "start", required=True, metavar="TIME")
@click.option("--to", "end", required=True, metavar="TIME")
@click.option("--camera", default="", metavar="NAME", help="By default, every camera.")
@zone_option
def add(path: Path, name: str, start: str, end: str, camera: str, zone: str | None) -> None:
    """Mark one span."""
    with open_study(path) as study:
        since, until = (parse_time(each, zone or study.zone.key) for each in (start, end))
        added = add_conditions(study, [Condition(name, since, until, camera)])
    click.echo(f"Added {counted(added, 'span')}.")


@conditions.command("import")
@study_argument
@click.argument("file", type=Path)
@rejects_option
@table_options
def import_them(path: Path, file: Path, skip_bad_rows: bool, reading: ReadOptions) -> None:
    """Add spans from a table of condition, start, end and, unless they hold for all, camera."""
    with open_study(path) as study:
        table = read(file, CONDITIONS, in_study_zone(reading, study), skip_bad_rows)
        click.echo(f"Added {counted(add_conditions(study, from_table(table)), 'span')}.")


@conditions.command("list")
@study_argument
@json_option
def list_them(path: Path, as_json: bool) -> None:
    """List the spans, with their ids."""
    with open_study(path) as study:
        rows = [
            {
                "id": each.id,
                "condition": each.name,
                "camera": each.camera or None,
                "start": json_time(each.start, study.zone),
                "end": json_time(each.end, study.zone),
            }
            for each in list_conditions(study)
        ]
    print_rows(rows, as_json)


@conditions.command()
@study_argument
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
def remove(path: Path, ids: tuple[int, ...]) -> None:
    """Take out the spans with these ids."""
    with open_study(path) as study:
        remove_conditions(study, ids)
    click.echo(f"Removed {counted(len(set(ids)), 'span')}.")
