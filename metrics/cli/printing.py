"""Results, set out for a terminal."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from labelling.cli.terminal import print_rows, warn
from metrics.scoring import Scorecard
from metrics.wording import SCOPE, headlines, other_outcomes, rests_on

if TYPE_CHECKING:
    from metrics.evaluation import Evaluation


def print_evaluations(evaluations: Sequence["Evaluation"], curve: bool = False) -> None:
    for each in evaluations:
        _print_tallies(each.scorecard, curve, f"{each.system.name}: ")
        warn(each.cautions)
    click.echo(f"\n{SCOPE}")


def print_scorecard(scorecard: Scorecard, curve: bool = False) -> None:
    _print_tallies(scorecard, curve, "")
    click.echo(f"\n{SCOPE}")


def print_paragraph(words: str, *, dim: bool = False) -> None:
    click.secho(textwrap.fill(words, 100, initial_indent="  ", subsequent_indent="  "), dim=dim)


def _print_tallies(scorecard: Scorecard, curve: bool, prefix: str) -> None:
    for name, tally in scorecard.by_type.items():
        click.echo(f"\n{click.style(prefix + name, bold=True)}  ({rests_on(tally)})")
        for each in headlines(tally):
            click.echo(f"  {each.caption:<26}{each.figure:<16}{each.detail}")
        for paragraph in filter(None, (other_outcomes(tally), tally.rules.describe())):
            print_paragraph(paragraph, dim=True)
        if curve:
            columns = scorecard.curve(name).to_json()
            print_rows(
                [dict(zip(columns, point, strict=True)) for point in zip(*columns.values(), strict=True)],
                False,
            )
