"""Results, set out for a terminal."""

import textwrap
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING

import click

from labelling.cli.terminal import print_rows, warn
from metrics.scoring import Scorecard
from metrics.wording import SCOPE, headlines, other_outcomes, rests_on

if TYPE_CHECKING:
    from metrics.evaluation import Evaluation


def print_evaluations(evaluations: Sequence["Evaluation"], curve: bool = False) -> None:
    for each in evaluations:
        _print_tallies(each.scorecard, curve, f"{each.system.title}: ", each.remarks)
        warn(each.cautions)
    for first, second in combinations(
        [each for each in evaluations if not each.scope.source.gives_recall], 2
    ):
        click.echo(
            "".join(
                f"\n{name}: {first.recall_against(second, name)}"
                for name in first.rules
                if name in second.rules
            )
        )
    for scope in dict.fromkeys(each.scope for each in evaluations):
        click.echo(f"\n{scope.title}. {scope.source.limits}" if scope.period else f"\n{scope.source.limits}")


def print_scorecard(scorecard: Scorecard, curve: bool = False) -> None:
    _print_tallies(scorecard, curve, "", lambda _: [])
    click.echo(f"\n{SCOPE}")


def print_paragraph(words: str, *, dim: bool = False) -> None:
    click.secho(textwrap.fill(words, 100, initial_indent="  ", subsequent_indent="  "), dim=dim)


def _print_tallies(
    scorecard: Scorecard, curve: bool, prefix: str, remarks: Callable[[str], list[str]]
) -> None:
    for name, tally in scorecard.by_type.items():
        click.echo(f"\n{click.style(prefix + name, bold=True)}  ({rests_on(tally)})")
        for each in headlines(tally):
            click.echo(f"  {each.caption:<26}{each.figure:<16}{each.detail}")
        for remark in remarks(name):
            print_paragraph(remark)
        for paragraph in filter(None, (other_outcomes(tally), tally.rules.describe())):
            print_paragraph(paragraph, dim=True)
        if curve:
            columns = scorecard.curve(name).to_json()
            print_rows(
                [dict(zip(columns, point, strict=True)) for point in zip(*columns.values(), strict=True)],
                False,
            )
