"""The part of a study's trend that goes out with a report, with the daily counts behind each evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from labelling.clocks import from_datetime, to_datetime
from labelling.documents import Document
from labelling.names import name_key
from labelling.study import Study
from metrics.plan.sources import Source
from metrics.trend.comparing import keys
from metrics.trend.history import Series, in_order, load_history
from metrics.trend.model import Record
from metrics.trend.notes import Change
from metrics.trend.records import systems_heard_of

TREND_FILE = "trend.json"


class Line(Document):
    """One system on one type of event, without the report's own evaluations. Its rows give those."""

    system: str
    type: str
    earlier: tuple[Record, ...]
    changes: tuple[Change, ...]


class Trend(Document):
    days: int
    lines: tuple[Line, ...]

    def series(self, current: Sequence[Record], zone: ZoneInfo, today: int) -> list[Series]:
        return [
            Series(
                in_order([*line.earlier, *(each for each in current if _place(each) == _place(line))]),
                list(line.changes),
                self.days,
                zone,
                today,
            )
            for line in self.lines
        ]


def _place(of: Record | Line) -> tuple[str, str]:
    return name_key(of.system), name_key(of.type)


def gather_trend(
    study: Study, systems: Sequence[str], current: Sequence[Record] = (), in_note: Callable[[str], str] = str
) -> Trend | None:
    """Of these systems alone, if there is anything to say. `in_note` takes names out of what was typed."""
    history, wanted, own = load_history(study, current), keys(systems), {each.id for each in current}
    series = [each for each in history.series if name_key(each.latest.system) in wanted]
    if not series:
        return None
    rivals = bool(keys(systems_heard_of(study)) - wanted)

    def change(each: Change) -> Change:
        if each.id:
            # A note is free text, and may speak of a rival without naming it.
            return replace(each, note="" if rivals else in_note(each.note))
        return each if each.dated else replace(each, at=_whole_days((each.at, each.at + 1), study.zone)[0])

    lines = []
    for each in series:
        earlier = [record for record in each.records if record.id not in own]
        named = next((record for record in each.records if record.id in own), each.latest)
        lines.append(
            Line(
                system=named.system,
                type=named.type,
                earlier=tuple(_own_share(record, study.zone) if rivals else record for record in earlier),
                changes=tuple(map(change, each.changes)),
            )
        )
    return Trend(days=history.days, lines=tuple(lines))


def _own_share(record: Record, zone: ZoneInfo) -> Record:
    """Alert clips are drawn for all systems together, so their times and totals tell of the rivals."""
    if record.source is not Source.CLIPS:
        return record
    footage = dict.fromkeys(record.cameras, _whole_days(record.span, zone))
    vague = {"footage": footage, "events": record.detected, "camera_days": 0.0, "reference": "0" * 64}
    return record.model_copy(update=vague)


def _whole_days(span: tuple[int, int], zone: ZoneInfo) -> tuple[int, int]:
    first, last = (datetime.combine(to_datetime(each, zone), time(), zone) for each in (span[0], span[1] - 1))
    return from_datetime(first), from_datetime(last + timedelta(days=1))
