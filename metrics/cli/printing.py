"""Results, set out for a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import combinations

import click

from labelling.cli.terminal import print_rows, warn
from metrics.analysis.tradeoff import tradeoff
from metrics.scoring import Scorecard, Tally
from metrics.wording import SCOPE, headlines, other_outcomes, rests_on
lazy from metrics.evaluation import Evaluation


def print_evaluations(evaluations: Sequence[Evaluation], curve: bool = False) -> None:
    for each in evaluations:
        for name, tally in each.scorecard.by_type.items():
            _print_tally(f"{each.system.title}: {name}", tally, each.remarks(name))
            if curve:
                print_rows(tradeoff(each.scorecard, name, each.system.threshold).table(), False)
        warn(each.cautions)
    on_clips = [each for each in evaluations if not each.scope.source.gives_recall]
    for first, second in combinations(on_clips, 2):
        click.echo()
        for name in filter(second.rules.__contains__, first.rules):
            click.echo(f"{name}: {first.recall_against(second, name)}")
    for words in dict.fromkeys(map(stands_for, evaluations)):
        click.echo(f"\n{words}")


def print_scorecard(scorecard: Scorecard, curve: bool = False) -> None:
    for name, tally in scorecard.by_type.items():
        _print_tally(name, tally)
        if curve:
            print_rows(tradeoff(scorecard, name, None).table(), False)
    click.echo(f"\n{SCOPE}")


def stands_for(evaluation: Evaluation) -> str:
    scope = evaluation.scope
    return f"{scope.title}. {scope.source.limits}" if scope.period else scope.source.limits


def print_paragraph(words: str, *, dim: bool = False) -> None:
    click.secho(textwrap.fill(words, 100, initial_indent="  ", subsequent_indent="  "), dim=dim)


def _print_tally(title: str, tally: Tally, remarks: Sequence[str] = ()) -> None:
    click.echo(f"\n{click.style(title, bold=True)}  ({rests_on(tally)})")
    for each in headlines(tally):
        click.echo(f"  {each.caption:<26}{each.figure:<16}{each.detail}")
    for remark in remarks:
        print_paragraph(remark)
    for paragraph in filter(None, (other_outcomes(tally), tally.rules.describe())):
        print_paragraph(paragraph, dim=True)
