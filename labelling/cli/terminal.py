"""What all commands share. Results go to standard output, and progress and warnings to standard error."""

import functools
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
lazy from rich.console import Console
lazy from rich.progress import Progress as Bar

from labelling.errors import Progress, Refusal, ignore_progress
from labelling.names import name_key
lazy from labelling.study import Study
lazy from labelling.tables import ReadOptions, Shape, Table, read_table

Command = Callable[..., Any]

study_argument = click.argument("path", metavar="STUDY", type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
zone_option = click.option(
    "--tz", "zone", metavar="ZONE", help="The zone of times that name none. By default, the study's."
)
rejects_option = click.option(
    "--skip-bad-rows", is_flag=True, help="Go on without the rows that cannot be read."
)


def pairs(context: click.Context, option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    """A callback for a repeated option of the form A=B."""
    if any("=" not in value for value in values):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return {left.strip(): right.strip() for left, _, right in (value.partition("=") for value in values)}


def table_options(command: Command) -> Command:
    """The answers to what a table may leave open. The command gets them as `reading`."""

    @zone_option
    @click.option("--day-first/--month-first", default=None, help="How to read a date such as 01/02/2026.")
    @click.option(
        "--decimal", type=click.Choice(["point", "comma"]), help="How to read a number such as 1,234."
    )
    @click.option(
        "--column", "columns", metavar="FIELD=HEADER", multiple=True, callback=pairs, help="Name a column."
    )
    @click.option(
        "--set",
        "fixed",
        metavar="FIELD=VALUE",
        multiple=True,
        callback=pairs,
        help="Give all rows one value.",
    )
    @functools.wraps(command)
    def with_reading(**arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in ("zone", "day_first", "decimal")}
        for name in ("columns", "fixed"):
            given[name] = {name_key(field): value for field, value in arguments.pop(name).items()}
        return command(reading=ReadOptions(**given), **arguments)

    return with_reading


def in_study_zone(reading: ReadOptions, study: Study) -> ReadOptions:
    return replace(reading, zone=reading.zone or study.zone.key)


def for_other_tables(reading: ReadOptions) -> ReadOptions:
    """`--column` and `--set` speak of a command's main table only."""
    return replace(reading, columns={}, fixed={})


def read(path: Path, shape: Shape, reading: ReadOptions, skip_bad_rows: bool) -> Table:
    table = read_table(path, shape, reading)
    warn(f"{path.name}: {note}" for note in table.notes)
    if skip_bad_rows:
        warn(f"{path.name}: left out row {reject.row}: {reject.cause}" for reject in table.rejects)
        return table
    try:
        table.require_clean()
    except Refusal as refusal:
        raise Refusal(f"{refusal} Or go on without them (--skip-bad-rows).") from refusal
    return table


def warn(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def print_rows(rows: Sequence[dict[str, Any]], as_json: bool) -> None:
    """A list for scripts, or the same in columns."""
    if as_json:
        print_json(rows)
    elif rows:
        columns = [[key, *("" if row[key] is None else str(row[key]) for row in rows)] for key in rows[0]]
        line = "  ".join(f"%-{max(map(len, column))}s" for column in columns)
        click.echo("\n".join([(line % cells).rstrip() for cells in zip(*columns, strict=True)]))


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield ignore_progress
        return
    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
