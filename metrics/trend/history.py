"""Each system's evaluations in order, with the changes among them and what calls for attention."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from labelling.clocks import DAY, json_time, now, show_date, to_datetime
from labelling.names import counted, name_key
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study
from metrics.plan.looks import record_look
from metrics.plan.sources import Source
from metrics.plan.state import PlanState, plan_state
from metrics.trend.changes import found_changes
from metrics.trend.comparing import exceeds, obstacles, overlap
from metrics.trend.model import Figure, Record
from metrics.trend.notes import USUAL_DAYS, Change, chosen_interval, noted_changes
from metrics.trend.records import list_records
from metrics.wording import number, percent

NOTHING_YET = "Each report that you issue is recorded here. Reports of earlier studies can be added too."


@dataclass(frozen=True)
class Measure:
    title: str
    of: Callable[[Record], Figure | None]
    show: Callable[[float], str]
    more_is_better: bool

    def is_worse(self, before: Figure, after: Figure) -> bool:
        return exceeds(before, after) if self.more_is_better else exceeds(after, before)


MEASURES = (
    Measure("Recall", lambda record: record.recall, percent, True),
    Measure("False alarms a camera-day", lambda record: record.false_alarms_per_camera_day, number, False),
)


class Concern(StrEnum):
    DROP = "drop"
    NOT_COMPARABLE = "not comparable"
    OUTDATED = "outdated"
    OVERDUE = "overdue"


@dataclass(frozen=True)
class Flag:
    concern: Concern
    record: Record
    words: str
    measure: Measure | None = None
    """The one that dropped."""


@dataclass(frozen=True)
class Series:
    """One system on one type of event."""

    records: list[Record]
    changes: list[Change]
    days: int
    zone: ZoneInfo
    today: int

    @property
    def latest(self) -> Record:
        return self.records[-1]

    @property
    def title(self) -> str:
        return f"{self.latest.system}, {self.latest.type}"

    @property
    def has_past(self) -> bool:
        """A report that is issued again on the same footage is no trend."""
        return not all(overlap(each, self.latest) for each in self.records)

    @cached_property
    def _unmeasured(self) -> list[Change]:
        """Changes that some or all of the latest footage came before."""
        return [each for each in self.changes if each.dated and each.at > self.latest.span[0]]

    @property
    def _due_by_interval(self) -> int:
        return self.latest.span[1] + self.days * DAY

    @property
    def due(self) -> int:
        return min([self._due_by_interval, *(each.at for each in self._unmeasured)])

    @property
    def due_words(self) -> str:
        verb = "is due on" if self.due > self.today else "has been due since"
        return f"{verb} {show_date(self.due, self.zone)}"

    @cached_property
    def flags(self) -> list[Flag]:
        """The newest first."""
        compared = (self._against_earlier(place) for place in reversed(range(len(self.records))))
        return [*self._staleness(), *(flag for flags in compared for flag in flags)]

    def concerns(self, record: Record) -> list[Concern]:
        return list(dict.fromkeys(each.concern for each in self.flags if each.record is record))

    def dated(self, record: Record) -> str:
        return show_date(record.span[1] - 1, self.zone)

    def _staleness(self) -> Iterator[Flag]:
        if past := [each for each in self._unmeasured if each.at <= self.today]:
            more = f", and {counted(len(past) - 1, 'more change')}" if len(past) > 1 else ""
            when = show_date(past[0].at, self.zone)
            words = f"The latest evaluation is outdated by a change on {when} ({past[0].words}){more}."
            yield Flag(Concern.OUTDATED, self.latest, words)
        today, due = (to_datetime(each, self.zone).date() for each in (self.today, self._due_by_interval))
        if (late := (today - due).days) > 0:
            words = (
                f"An evaluation is overdue by {counted(late, 'day')}: the latest is of "
                f"{self.dated(self.latest)}, and the interval is {counted(self.days, 'day')}."
            )
            yield Flag(Concern.OVERDUE, self.latest, words)

    def _against_earlier(self, place: int) -> Iterator[Flag]:
        record = self.records[place]
        # One report's sweep and alert clips are two views of a period, and neither follows the other.
        earlier = [
            each
            for each in self.records[:place]
            if each.source == record.source or each.issued != record.issued
        ]
        if not earlier:
            return
        previous = next((each for each in reversed(earlier) if each.source == record.source), earlier[-1])
        if reasons := obstacles(previous, record):
            words = (
                f"The evaluation of {self.dated(record)} is not comparable with the one before it: "
                f"{', '.join(reasons)}."
            )
            yield Flag(Concern.NOT_COMPARABLE, record, words)
        # Against the first as well, or a slow decline would never show.
        nearest = next((each for each in reversed(earlier) if not obstacles(each, record)), None)
        first = next((each for each in earlier if not obstacles(each, record)), None)
        for measure in MEASURES:
            after = measure.of(record)
            for baseline in filter(None, (nearest, first)):
                if after and (before := measure.of(baseline)) and measure.is_worse(before, after):
                    words = (
                        f"{measure.title} {'fell' if measure.more_is_better else 'rose'} from "
                        f"{measure.show(before.value)} ({self.dated(baseline)}) to "
                        f"{measure.show(after.value)} ({self.dated(record)}), by more than chance explains"
                        f"{', in the footage that was chosen' * (record.source is Source.FREE)}."
                    )
                    yield Flag(Concern.DROP, record, words, measure)
                    break

    def to_json(self) -> dict[str, Any]:
        return {
            "system": self.latest.system,
            "type": self.latest.type,
            "evaluations": [{"id": each.id, **each.model_dump(mode="json")} for each in self.records],
            "changes": [asdict(each) | {"at": json_time(each.at, self.zone)} for each in self.changes],
            "flags": [
                {"concern": each.concern, "evaluation": each.record.id, "words": each.words}
                for each in self.flags
            ],
            "next_due": to_datetime(self.due, self.zone).date().isoformat(),
        }


@dataclass(frozen=True)
class History:
    series: list[Series]
    days: int
    sealed: int
    """How many evaluations are held back, as they rest on the sealed test period."""
    from_folders: frozenset[str] = frozenset()
    """The ids of those that another study issued."""

    @property
    def held_back(self) -> str:
        held = counted(self.sealed, "evaluation")
        return f"Held back while the test period is sealed: {held}." if self.sealed else ""


def in_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda each: (each.span[1], each.issued, each.source))


def load_history(study: Study, unrecorded: Iterable[Record] = (), today: int | None = None) -> History:
    state, standard = plan_state(study), current_standard(study)
    records = {each.id: each for each in (*unrecorded, *list_records(study))}.values()
    shown = [each for each in records if not (state and state.sealed and _in_test(state, each))]
    groups = defaultdict(list)
    for each in in_order(shown):
        renamed = standard.find(each.type)
        groups[name_key(each.system), name_key(renamed.name if renamed else each.type)].append(each)
    days, noted = chosen_interval(study) or USUAL_DAYS, noted_changes(study)
    series = [
        Series(own, _changes(study, own, noted), days, study.zone, today or now())
        for _, own in sorted(groups.items())
    ]
    added = frozenset(row["id"] for row in study.rows("SELECT id FROM evaluations WHERE from_folder"))
    return History(series, days, len(records) - len(shown), added)


def look_at_history(study: Study) -> History:
    """For showing it. A test that was opened early counts each look at its results."""
    history, state = load_history(study), plan_state(study)
    if state and not state.closed:
        for each in (record for series in history.series for record in series.records):
            if shown := _in_test(state, each):
                record_look(study, "trend", each.system, shown)
    return history


def _in_test(state: PlanState, record: Record) -> dict[str, Spans]:
    """By camera, the test time that it rests on. A camera of another name may be a test camera renamed."""
    test = state.test_time()
    whole = Spans([state.plan.test.span(state.zone)])
    outside = {name_key(each.name) for each in state.cameras.values() if each.name not in test}
    spans = {
        camera: whole & Spans([span])
        for camera, span in record.footage.items()
        if name_key(camera) not in outside
    }
    return {camera: each for camera, each in spans.items() if each}


def _changes(study: Study, records: Sequence[Record], noted: Iterable[Change]) -> list[Change]:
    own = (each for each in noted if name_key(each.system) in ("", name_key(records[-1].system)))
    return sorted(dict.fromkeys([*found_changes(study, records), *own]), key=lambda each: each.at)
