"""Where the hours, alerts and events went. Each table adds up to its total."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from labelling.clocks import SECOND, show_duration
from labelling.names import counted
from metrics import wording
from metrics.analysis.confusion import miss_reasons
from metrics.evaluation import Evaluation
from metrics.plan.scope import by_camera
from metrics.plan.sources import Source
from metrics.report.blocks import Block, Heading, Table, Text
from metrics.report.dossier import Dossier
from metrics.report.logged import clock_sentences
from metrics.report.time_rows import hours_in

_MOST_COLUMNS = 4

_Result = tuple[Evaluation, str]
_Flow = Callable[[Evaluation, str], Iterable[tuple[str, int]]]


def flows(dossier: Dossier) -> Iterator[Block]:
    sources = list(dict.fromkeys(each.scope.source for each in dossier.evaluations))
    for source in sources:
        if len(sources) > 1:
            yield Heading(source.words)
        results = [(each, name) for each, name in dossier.results() if each.scope.source is source]
        for first in range(0, len(results), _MOST_COLUMNS):
            shown = results[first : first + _MOST_COLUMNS]
            yield _table(
                "Hours, as h:mm:ss",
                "All footage",
                shown,
                lambda *of: hours_in(dossier.tables, *of).flow(),
                _on_a_clock,
            )
            yield _table("Alerts", "All alerts", shown, _alerts, "{:,}".format)
            if source is not Source.CLIPS:
                yield _table("Events", "All events", shown, _events, "{:,}".format)
    outages = [line for each in dossier.systems for line in _beside_the_flow(dossier.of(each)[0])]
    yield Heading("Clocks and outages")
    yield from map(Text, clock_sentences(dossier.log, dossier.zone))
    yield Text(" ".join(dict.fromkeys(outages)))


def _on_a_clock(length: int) -> str:
    """In one unit throughout, so that a reader can add them up."""
    minutes, seconds = divmod(round(length / SECOND), 60)
    return f"{minutes // 60:,}:{minutes % 60:02}:{seconds:02}"


def _table(
    what: str, total: str, results: Sequence[_Result], flow: _Flow, show: Callable[[int], str]
) -> Table:
    columns = [dict(flow(*each)) for each in results]
    names = [
        name for name in dict.fromkeys(n for c in columns for n in c) if any(c.get(name) for c in columns)
    ]
    rows = [[name, *(show(each[name]) if each.get(name) else "–" for each in columns)] for name in names]
    rows.append([total, *(show(sum(each.values())) for each in columns)])
    between = "\n" if len(results) > 1 else ": "
    return Table(
        "", [what, *(f"{each.system.title}{between}{name}" for each, name in results)], rows, total=True
    )


def _alerts(evaluation: Evaluation, name: str) -> list[tuple[str, int]]:
    return wording.alert_flow(evaluation.scorecard.by_type[name])


def _events(evaluation: Evaluation, name: str) -> Iterator[tuple[str, int]]:
    tally = evaluation.scorecard.by_type[name]
    yield "Detected", tally.detected
    yield from (
        (f"Missed: {each.reason}", each.rows.size) for each in miss_reasons(evaluation.scorecard, name)
    )
    yield "Uncertain, so not counted", tally.uncertain_events
    yield "Began outside reviewed time", tally.unreviewed_events


def _beside_the_flow(evaluation: Evaluation) -> Iterator[str]:
    name, down = evaluation.system.name, by_camera(evaluation.evidence.tables["outages"])
    if length := sum(each.length for each in down.values()):
        yield (
            f"{name} was down for {show_duration(length)} in all, on {counted(len(down), 'camera')}. "
            "An event in an outage counts as missed."
        )
    else:
        yield f"No outage was declared for {name}."
    if aside := len(evaluation.set_aside):
        yield f"{name} has {counted(aside, 'more alert')}, set aside as for other cameras or event types."
