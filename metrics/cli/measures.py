"""Commands for items, counts and identity."""

import textwrap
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
    warn,
)
from metrics.cli.options import open_study
lazy from labelling.tables import ReadOptions
lazy from metrics.measures.judging import judge
lazy from metrics.measures.kinds import KINDS, Choices
lazy from metrics.measures.section import Section
lazy from metrics.measures.store import (
    add_measure,
    find_measure,
    list_measures,
    measure_section,
    withdraw_measure,
)

file_argument = click.argument("file", type=Path)
positive_option = click.option("--positive", metavar="LABEL", help="The class that the system looks for.")


@click.command()
@file_argument
@positive_option
@json_option
@rejects_option
@table_options
def items(**given: Any) -> None:
    """Judge a decision for each item. Columns: actual, predicted[, score]."""
    _judge_file("items", **given)


@click.command()
@file_argument
@json_option
@rejects_option
@table_options
def counts(**given: Any) -> None:
    """Judge counts against the true ones. Columns: actual, predicted."""
    _judge_file("counts", **given)


@click.command()
@file_argument
@json_option
@rejects_option
@table_options
def identity(**given: Any) -> None:
    """Judge how well features tell subjects apart. Columns: subject, then one for each feature."""
    _judge_file("identity", **given)


def _judge_file(
    kind: str,
    file: Path,
    as_json: bool,
    skip_bad_rows: bool,
    reading: ReadOptions,
    positive: str | None = None,
) -> None:
    table = read(file, KINDS[kind].shape, reading, skip_bad_rows)
    _print_section(judge(kind, table, Choices(positive)), as_json)


@click.group()
def measures() -> None:
    """Keep tables of items, counts or identity in a study, for its window and report."""


@measures.command()
@study_argument
@click.argument("kind", type=click.Choice(["items", "counts", "count-series", "identity"]))
@file_argument
@click.option("--name", metavar="NAME", help="By default, the file's.")
@positive_option
@click.option(
    "--what", metavar="NAME", help="For a count series: which of the things that reviewers counted."
)
@click.option(
    "--tolerance", type=float, metavar="S", help="For a count series: a reading's greatest age (60)."
)
@json_option
@rejects_option
@table_options
def add(
    path: Path,
    kind: str,
    file: Path,
    name: str | None,
    as_json: bool,
    skip_bad_rows: bool,
    reading: ReadOptions,
    **choices: Any,
) -> None:
    """Add a table. A count series (camera, time, count) is held against the reviewers' counts."""
    chosen = {key: value for key, value in choices.items() if value is not None}
    if stray := sorted(chosen.keys() - KINDS[kind].choices):
        raise click.UsageError(f"--{stray[0]} does not apply to {kind}.")
    with open_study(path) as study:
        reading = in_study_zone(reading, study)
        table = read(file, KINDS[kind].shape, reading, skip_bad_rows)
        measure = add_measure(study, kind, name or file.stem, table, reading, Choices(**chosen))
        warn([f"Added '{measure.name}'."])
        _print_section(measure_section(study, measure), as_json)


@measures.command("list")
@study_argument
@json_option
def list_tables(path: Path, as_json: bool) -> None:
    """List the tables."""
    with open_study(path) as study:
        print_rows(
            [{"name": each.name, "kind": each.kind, "file": each.file} for each in list_measures(study)],
            as_json,
        )


@measures.command()
@study_argument
@click.argument("name")
@json_option
def show(path: Path, name: str, as_json: bool) -> None:
    """Give one table's figures."""
    with open_study(path) as study:
        _print_section(measure_section(study, find_measure(study, name)), as_json)


@measures.command()
@study_argument
@click.argument("name")
def withdraw(path: Path, name: str) -> None:
    """Take a table out of the window and the report."""
    with open_study(path) as study:
        measure = find_measure(study, name)
        withdraw_measure(study, measure)
    click.echo(f"Withdrew '{measure.name}'.")


def _print_section(section: Section, as_json: bool) -> None:
    if as_json:
        print_json({**section.figures, "warnings": list(section.cautions)})
    else:
        click.echo(f"{click.style(section.title, bold=True)}\n{textwrap.fill(section.summary, 100)}\n")
        for each in section.headlines:
            click.echo(f"  {each.caption:<22}{each.figure:<16}{each.detail}")
        for grid in section.grids:
            click.secho(f"\n{grid.title}", bold=True)
            lines = [grid.header, *grid.rows]
            first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
            for name, *cells in lines:
                click.echo("  ".join(["", name.ljust(first), *map(str.rjust, cells, widths, strict=True)]))
        click.secho("\n" + textwrap.fill(" ".join(section.method), 100), dim=True)
    warn(f"Warning: {caution}" for caution in section.cautions)


COMMANDS: list[click.Command] = [items, counts, identity, measures]
