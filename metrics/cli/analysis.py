"""Commands that look further into a result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import click

from labelling.cli.terminal import json_option, print_json, print_rows, warn
from labelling.errors import Refusal
from labelling.names import counted, listed
from metrics.analysis.settings import Settings
from metrics.cli.inputs import Inputs, input_options
from metrics.cli.options import setting_options
from metrics.cli.site import conditions, settings
lazy from metrics.analysis.baselines import baselines
lazy from metrics.analysis.breakdown import Breakdown
lazy from metrics.analysis.comparison import compare, group_cells
lazy from metrics.analysis.confusion import confusion, miss_reasons
lazy from metrics.analysis.figures import all_figures
lazy from metrics.analysis.projection import Projection, assumption, from_measured, from_rates, from_screening
lazy from metrics.analysis.slices import Slicer
lazy from metrics.cli.printing import print_paragraph
lazy from metrics.scoring import Scorecard
lazy from metrics.wording import UNWEIGHTED

_PROJECTED = ("seconds_per_alert", "false_alarm_limit", "period_days")


@dataclass(frozen=True)
class Shown:
    """One result, for scripts and for people."""

    json: Any
    table: Sequence[dict[str, str]] = ()
    sentences: Iterable[str] = ()

    def print(self, title: str) -> None:
        click.secho(f"\n{title}", bold=True)
        headings = self.table[0] if self.table else {}
        filled = [heading for heading in headings if any(row[heading] for row in self.table)]
        print_rows([{heading: row[heading] for heading in filled} for row in self.table], False)
        for sentence in self.sentences:
            print_paragraph(sentence)


def _only(inputs: Inputs) -> Scorecard:
    if len(inputs.scorecards) > 1:
        raise Refusal(
            f"JSON is for one system, and there are {listed(inputs.scorecards)}. Name one (--system)."
        )
    return next(iter(inputs.scorecards.values()))


def _for_each_type(inputs: Inputs, as_json: bool, work_out: Callable[[Scorecard, str], Shown]) -> None:
    if as_json:
        scorecard = _only(inputs)
        print_json({"by_type": {name: work_out(scorecard, name).json for name in inputs.types(scorecard)}})
        return
    for system, scorecard in inputs.scorecards.items():
        for name in inputs.types(scorecard):
            work_out(scorecard, name).print(f"{system}: {name}")
    click.echo(f"\n{inputs.stands_for}")


@click.command()
@input_options("beta", "seconds_per_alert", "period_days", "armed_hours")
def figures(inputs: Inputs, as_json: bool) -> None:
    """Give every figure, with its counts and interval."""

    def work_out(scorecard: Scorecard, name: str) -> Shown:
        found = all_figures(scorecard, name, inputs.settings)
        table = [each.cells() for each in found.rows]
        return Shown(scorecard.by_type[name].to_json() | found.to_json(), table)

    _for_each_type(inputs, as_json, work_out)


@click.command()
@click.option(
    "--by",
    "ways",
    metavar="WAY",
    multiple=True,
    help="camera, hour, daylight, condition, week, zone, subgroup or an attribute. By default, all.",
)
@input_options("position", "expected_conditions", conditions=True)
def slices(inputs: Inputs, ways: Sequence[str], as_json: bool) -> None:
    """Break a result down by time, place, condition or attribute."""

    def breakdowns(scorecard: Scorecard, name: str) -> list[Breakdown]:
        slicer = Slicer(scorecard, name, inputs.settings, inputs.conditions)
        return [slicer.by(way) for way in ways or slicer.ways]

    if as_json:
        _for_each_type(inputs, True, lambda *which: Shown({b.by: b.to_json() for b in breakdowns(*which)}))
        return
    for system, scorecard in inputs.scorecards.items():
        for name in inputs.types(scorecard):
            for each in breakdowns(scorecard, name):
                table = [part.cells() for part in each.slices]
                Shown(None, table, each.sentences()).print(f"{system}: {name}, by {each.by}")
    click.echo(f"\n{inputs.stands_for}")


@click.command("confusion")
@input_options(by_type=False)
def show_confusion(inputs: Inputs, as_json: bool) -> None:
    """Show what each type of event was taken for, and why misses were missed."""
    if any(each.weighted for each in inputs.scorecards.values()):
        warn([UNWEIGHTED])
    if as_json:
        scorecard = _only(inputs)
        reasons = {
            name: {each.reason: len(each.rows.events) for each in miss_reasons(scorecard, name)}
            for name in scorecard.by_type
        }
        print_json(confusion(scorecard).to_json() | {"miss_reasons": reasons})
        return
    for system, scorecard in inputs.scorecards.items():
        matrix = confusion(scorecard)
        Shown(None, [matrix.cells(each) for each in matrix.rows]).print(system)
        for name in scorecard.by_type:
            if table := [each.cells() for each in miss_reasons(scorecard, name) if len(each.rows.events)]:
                Shown(None, table).print(f"{system}: {name}")
    click.echo(f"\n{inputs.stands_for}")


@click.command("baselines")
@input_options("bin_seconds")
def show_baselines(inputs: Inputs, as_json: bool) -> None:
    """Hold a system against a silent one, and against its own alerts at random times."""

    def work_out(scorecard: Scorecard, name: str) -> Shown:
        found = baselines(scorecard, name, inputs.settings)
        return Shown(found.to_json(), found.table(), found.sentences())

    _for_each_type(inputs, as_json, work_out)


@click.command("compare")
@input_options()
def compare_systems(inputs: Inputs, as_json: bool) -> None:
    """Pair systems on the same events: who caught what, and whether that is more than chance."""
    first = next(iter(inputs.scorecards.values()))
    by_type = {name: compare(inputs.scorecards, name) for name in inputs.types(first)}
    if as_json:
        print_json({"by_type": {name: [each.to_json() for each in pairs] for name, pairs in by_type.items()}})
        return
    for name, pairs in by_type.items():
        for pair in pairs:
            table = [group_cells(each) for each in pair.caught]
            Shown(None, table, pair.sentences()).print(f"{name}: {pair.title}")
    click.echo(f"\n{inputs.stands_for}")


def _shown(projection: Projection, *more: str) -> Shown:
    table = [each.cells() for each in projection.figures.rows]
    return Shown(projection.to_json(), table, [*projection.picture(), projection.verdict, *more])


@click.command()
@click.option("--cameras", type=int, required=True, metavar="N", help="How many the site has.")
@input_options(*_PROJECTED, "armed_hours")
def project(inputs: Inputs, cameras: int, as_json: bool) -> None:
    """Project the measured rates to a day at a site of any size."""

    def work_out(scorecard: Scorecard, name: str) -> Shown:
        measured = all_figures(scorecard, name, inputs.settings)
        return _shown(from_measured(measured, cameras, inputs.settings), assumption(inputs.settings))

    _for_each_type(inputs, as_json, work_out)


@click.command()
@click.option("--cameras", type=int, metavar="N")
@click.option("--events-per-camera-day", type=float, metavar="X")
@click.option("--false-alarms-per-camera-day", type=float, metavar="Y")
@click.option("--recall", type=float, required=True, metavar="R", help="From 0 to 1.")
@click.option("--population", type=float, metavar="N", help="Instead of cameras: how many are tested a day.")
@click.option("--prevalence", type=float, metavar="P", help="The share of them that are true cases.")
@click.option("--specificity", type=float, metavar="S", help="The share of the rest that raise no alert.")
@partial(setting_options, names=_PROJECTED)
@json_option
def baserate(recall: float, given: dict[str, Any], as_json: bool, **typed: Any) -> None:
    """Work out from typed rates how many of a day's alerts would be true."""
    named = {name for name, value in typed.items() if value is not None}
    if named == {"cameras", "events_per_camera_day", "false_alarms_per_camera_day"}:
        events, false = typed["events_per_camera_day"], typed["false_alarms_per_camera_day"]
        projection = from_rates(typed["cameras"], events, recall, false, Settings(**given))
        title = f"A day on {counted(typed['cameras'], 'camera')}"
    elif named == {"population", "prevalence", "specificity"}:
        population, prevalence = typed["population"], typed["prevalence"]
        projection = from_screening(population, prevalence, recall, typed["specificity"], Settings(**given))
        title = f"A day on which {population:,.0f} are tested"
    else:
        raise click.UsageError(
            "Give --cameras, --events-per-camera-day and --false-alarms-per-camera-day, "
            "or else --population, --prevalence and --specificity."
        )
    if as_json:
        print_json(projection.to_json())
    else:
        _shown(projection).print(title)


COMMANDS: list[click.Command] = [
    figures,
    slices,
    show_confusion,
    show_baselines,
    compare_systems,
    project,
    baserate,
    settings,
    conditions,
]
