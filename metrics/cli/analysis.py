"""Commands that look further into a result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from labelling.cli.terminal import json_option, print_json, print_rows, warn
from labelling.errors import Refusal
from labelling.names import counted, listed
from metrics.analysis.settings import Settings
from metrics.cli.site import conditions, settings
from metrics.cli.sources import Source, setting_options, source_options

if TYPE_CHECKING:
    from metrics.analysis.breakdown import Breakdown
    from metrics.analysis.projection import Projection
    from metrics.scoring import Scorecard

_PROJECTED = ("seconds_per_alert", "false_alarm_limit", "period_days")


@dataclass(frozen=True)
class Shown:
    """One result, for scripts and for people."""

    json: Any
    table: Sequence[dict[str, str]] = ()
    sentences: Iterable[str] = ()

    def print(self, title: str) -> None:
        from metrics.cli.printing import print_paragraph

        click.secho(f"\n{title}", bold=True)
        filled = [heading for heading in (self.table or [{}])[0] if any(row[heading] for row in self.table)]
        print_rows([{heading: row[heading] for heading in filled} for row in self.table], False)
        for sentence in self.sentences:
            print_paragraph(sentence)


def _only(source: Source) -> "Scorecard":
    if len(source.scorecards) > 1:
        raise Refusal(
            f"JSON is for one system, and there are {listed(source.scorecards)}. Name one (--system)."
        )
    return next(iter(source.scorecards.values()))


def _print_scope() -> None:
    from metrics.wording import SCOPE

    click.echo(f"\n{SCOPE}")


def _say_if_unweighted(source: Source) -> None:
    from metrics.wording import UNWEIGHTED

    warn([UNWEIGHTED] * any(each.weighted for each in source.scorecards.values()))


def _for_each_type(source: Source, as_json: bool, work_out: Callable[["Scorecard", str], Shown]) -> None:
    if as_json:
        scorecard = _only(source)
        print_json({"by_type": {name: work_out(scorecard, name).json for name in source.types(scorecard)}})
        return
    for system, scorecard in source.scorecards.items():
        for name in source.types(scorecard):
            work_out(scorecard, name).print(f"{system}: {name}")
    _print_scope()


@click.command()
@source_options("beta", "seconds_per_alert", "period_days")
def figures(source: Source, as_json: bool) -> None:
    """Give every figure, with its counts and interval."""
    from metrics.analysis.figures import all_figures

    def work_out(scorecard: "Scorecard", name: str) -> Shown:
        found = all_figures(scorecard, name, source.settings)
        return Shown(
            scorecard.by_type[name].to_json() | found.to_json(), [each.cells() for each in found.rows]
        )

    _for_each_type(source, as_json, work_out)


@click.command()
@click.option(
    "--by",
    "ways",
    metavar="WAY",
    multiple=True,
    help="camera, hour, daylight, condition, week, zone, subgroup or an attribute. By default, all.",
)
@source_options("position", "expected_conditions", conditions=True)
def slices(source: Source, ways: Sequence[str], as_json: bool) -> None:
    """Break a result down by time, place, condition or attribute."""
    from metrics.analysis.slices import Slicer

    def breakdowns(scorecard: "Scorecard", name: str) -> list["Breakdown"]:
        slicer = Slicer(scorecard, name, source.settings, source.conditions)
        return [slicer.by(way) for way in ways or slicer.ways]

    if as_json:
        _for_each_type(source, True, lambda *which: Shown({b.by: b.to_json() for b in breakdowns(*which)}))
        return
    for system, scorecard in source.scorecards.items():
        for name in source.types(scorecard):
            for each in breakdowns(scorecard, name):
                table = [part.cells() for part in each.slices]
                Shown(None, table, each.sentences()).print(f"{system}: {name}, by {each.by}")
    _print_scope()


@click.command("confusion")
@source_options(by_type=False)
def show_confusion(source: Source, as_json: bool) -> None:
    """Show what each type of event was taken for, and why misses were missed."""
    from metrics.analysis.confusion import confusion, miss_reasons

    _say_if_unweighted(source)
    if as_json:
        scorecard = _only(source)
        reasons = {
            name: {each.reason: len(each.rows.events) for each in miss_reasons(scorecard, name)}
            for name in scorecard.by_type
        }
        print_json(confusion(scorecard).to_json() | {"miss_reasons": reasons})
        return
    for system, scorecard in source.scorecards.items():
        matrix = confusion(scorecard)
        Shown(None, [matrix.cells(each) for each in matrix.rows]).print(system)
        for name in scorecard.by_type:
            if table := [each.cells() for each in miss_reasons(scorecard, name) if len(each.rows.events)]:
                Shown(None, table).print(f"{system}: {name}")
    _print_scope()


@click.command("baselines")
@source_options("bin_seconds")
def show_baselines(source: Source, as_json: bool) -> None:
    """Hold a system against a silent one, and against its own alerts at random times."""
    from metrics.analysis.baselines import baselines

    _say_if_unweighted(source)

    def work_out(scorecard: "Scorecard", name: str) -> Shown:
        found = baselines(scorecard, name, source.settings)
        return Shown(found.to_json(), found.table(), found.sentences())

    _for_each_type(source, as_json, work_out)


@click.command("compare")
@source_options()
def compare_systems(source: Source, as_json: bool) -> None:
    """Pair systems on the same events: who caught what, and whether that is more than chance."""
    from metrics.analysis.comparison import compare, group_cells

    _say_if_unweighted(source)
    first = next(iter(source.scorecards.values()))
    by_type = {name: compare(source.scorecards, name) for name in source.types(first)}
    if as_json:
        print_json({"by_type": {name: [each.to_json() for each in pairs] for name, pairs in by_type.items()}})
        return
    for name, pairs in by_type.items():
        for pair in pairs:
            Shown(None, [group_cells(each) for each in pair.caught], pair.sentences()).print(
                f"{name}: {pair.title}"
            )
    _print_scope()


def _shown(projection: "Projection", *more: str) -> Shown:
    table = [each.cells() for each in projection.figures.rows]
    return Shown(projection.to_json(), table, [projection.verdict, *more])


@click.command()
@click.option("--cameras", type=int, required=True, metavar="N", help="How many the site has.")
@source_options(*_PROJECTED)
def project(source: Source, cameras: int, as_json: bool) -> None:
    """Project the measured rates to a day at a site of any size."""
    from metrics.analysis.figures import all_figures
    from metrics.analysis.projection import ASSUMPTION, from_measured

    def work_out(scorecard: "Scorecard", name: str) -> Shown:
        measured = all_figures(scorecard, name, source.settings)
        return _shown(from_measured(measured, cameras, source.settings), ASSUMPTION)

    _for_each_type(source, as_json, work_out)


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
    from metrics.analysis.projection import from_rates, from_screening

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
    print_json(projection.to_json()) if as_json else _shown(projection).print(title)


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
