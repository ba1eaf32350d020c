"""What a plan says. It is written before the test, so that the test can be failed."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from labelling.clocks import DAY, HOUR, MINUTE, from_datetime, to_datetime
from labelling.documents import Document, Name
from labelling.names import listed, name_key
from labelling.spans import Spans
from metrics.scoring.rules import Rules

PeriodName = Literal["shakedown", "test"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Slice = Literal["hour", "daylight", "condition", "camera", "zone", "week", "attribute"]
TileMinutes = Literal[5, 10, 15, 20, 30, 60]
TILE_MINUTES: tuple[TileMinutes, ...] = get_args(TileMinutes)
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

LONGEST_PERIOD_DAYS = 1100
MOST_CAMERAS = 2000

_Share = Annotated[float, Field(ge=0, le=1)]


class _OnCameras(Document):
    cameras: tuple[Name, ...] = ()
    """None named means all of the plan's."""

    def applies_to(self, camera: str) -> bool:
        return not self.cameras or name_key(camera) in map(name_key, self.cameras)


class Period(_OnCameras):
    """Whole local days, so that no event is both tuned on and tested on."""

    first_day: date
    last_day: date

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if not 0 <= (self.last_day - self.first_day).days < LONGEST_PERIOD_DAYS:
            raise ValueError(f"a period runs forward, for 1 to {LONGEST_PERIOD_DAYS:,} days")
        if not 1990 <= self.first_day.year <= 2100:
            raise ValueError(f"{self.first_day} is no likely date")
        return self

    def span(self, zone: ZoneInfo) -> tuple[int, int]:
        return _moment(self.first_day, time(), zone), _moment(self.last_day + timedelta(days=1), time(), zone)

    def describe(self) -> str:
        days = f"{self.first_day.day} {self.first_day:%B %Y} to {self.last_day.day} {self.last_day:%B %Y}"
        return f"{days}, at {', '.join(self.cameras)}" if self.cameras else days


class Hours(_OnCameras):
    """Local hours of each day. An end that is not after the start lies in the next day."""

    start: time = time()
    end: time = time()
    days: tuple[Weekday, ...] = WEEKDAYS
    """Those on which the hours begin."""

    def spans(self, start: int, end: int, zone: ZoneInfo) -> Spans:
        first = to_datetime(start, zone).date() - timedelta(days=1)
        days = (first + timedelta(days=count) for count in range((end - start) // DAY + 3))
        overnight = timedelta(days=self.end <= self.start)
        return Spans(
            (_moment(day, self.start, zone), _moment(day + overnight, self.end, zone))
            for day in days
            if WEEKDAYS[day.weekday()] in self.days
        ).crop(start, end)

    def describe(self) -> str:
        days = "" if set(self.days) == set(WEEKDAYS) else f" on {', '.join(self.days).title()}"
        cameras = f" at {', '.join(self.cameras)}" if self.cameras else ""
        hours = "all day" if self.start == self.end == time() else f"{self.start:%H:%M} to {self.end:%H:%M}"
        return hours + days + cameras


class Boost(Hours):
    """Time that is swept more densely than the rest. Weights undo it in every estimate."""

    times: Annotated[float, Field(gt=1, le=100)]
    condition: str = ""
    """If named, only while this condition holds, such as rain."""


class Sampling(Document):
    sweep_share: _Share = 0.01
    tile_minutes: TileMinutes = 15
    boosts: tuple[Boost, ...] = ()
    alert_clip_share: _Share = 0.0
    decoys: Annotated[float, Field(ge=0.25, le=10)] = 1.0
    """Alert-free clips for each clip with an alert."""
    margin_minutes: Annotated[float, Field(ge=1, le=120)] = 5.0
    """Exported on each side of a task, for following an event to its start and its end."""
    second_review_share: _Share = 0.1

    @property
    def margin(self) -> int:
        return round(self.margin_minutes * MINUTE)


class PassMark(Document):
    type: Name
    least_recall: Annotated[float, Field(gt=0, lt=1)] | None = None
    most_false_alarms: Annotated[float, Field(gt=0)] | None = None
    """For each camera and day."""

    def describe(self) -> str:
        parts = []
        if self.least_recall:
            parts.append(f"recall at least {self.least_recall * 100:g}%")
        if self.most_false_alarms:
            parts.append(f"at most {self.most_false_alarms:g} false alarms a camera-day")
        return " and ".join(parts)


class Plan(Document):
    cameras: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_CAMERAS)]
    shakedown: Period | None = None
    test: Period
    armed: tuple[Hours, ...] = ()
    """A camera that none of these applies to is always armed."""
    marks: tuple[PassMark, ...] = ()
    least_availability: Annotated[float, Field(gt=0, le=1)] | None = None
    sampling: Sampling = Sampling()
    slices: tuple[Slice, ...] = ("daylight", "camera")
    """The breakdowns that were chosen beforehand. Any other is exploratory."""
    rules: dict[Name, Rules] = Field(default_factory=dict)
    thresholds: dict[Name, float] = Field(default_factory=dict)
    """By system. Freezing fills in these and the rules from the study, where the plan gives none."""

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        keys = set(map(name_key, self.cameras))
        if len(keys) < len(self.cameras):
            raise ValueError("a camera is named twice")
        parts = (*(period for _, period in self.periods()), *self.armed, *self.sampling.boosts)
        if unknown := [name for part in parts for name in part.cameras if name_key(name) not in keys]:
            raise ValueError(f"{listed(unknown)} is not among the plan's cameras")
        if len({name_key(mark.type) for mark in self.marks}) < len(self.marks):
            raise ValueError("an event type has two sets of pass marks")
        if any(rules.threshold is not None for rules in self.rules.values()):
            raise ValueError("a threshold belongs to a system, under [thresholds], and not to a rule")
        tune, test = self.shakedown, self.test
        same_days = tune and tune.first_day <= test.last_day and test.first_day <= tune.last_day
        shared = [name for name in self.cameras if tune and tune.applies_to(name) and test.applies_to(name)]
        if same_days and shared:
            raise ValueError(f"the shakedown and the test share days on {listed(shared, 3)}")
        return self

    def periods(self) -> Iterator[tuple[PeriodName, Period]]:
        if self.shakedown:
            yield "shakedown", self.shakedown
        yield "test", self.test

    def armed_time(self, period: Period, zone: ZoneInfo) -> dict[str, Spans]:
        """For each camera of the period, the time in which a system is meant to be alerting."""
        whole = Spans([period.span(zone)])
        windows = [(hours, hours.spans(*period.span(zone), zone)) for hours in self.armed]
        armed = {}
        for camera in filter(period.applies_to, self.cameras):
            own = [spans for hours, spans in windows if hours.applies_to(camera)]
            armed[camera] = Spans.union(own) if own else whole
        return armed

    def armed_hours(self, period: Period) -> float:
        """A day, on average over the period's cameras and a whole week."""
        week = period.model_copy(update={"last_day": period.first_day + timedelta(days=6)})
        armed = self.armed_time(week, ZoneInfo("UTC")).values()
        return sum(each.length for each in armed) / (7 * len(armed) * HOUR)

    def in_words(self) -> list[tuple[str, str]]:
        """A caption and its text for each part, but for the thresholds, which name the systems."""
        how = self.sampling
        denser = [
            f"{b.times:g} times as much {b.describe()}" + (f" in {b.condition}" if b.condition else "")
            for b in how.boosts
        ]
        sweep = "; ".join(
            [f"{how.sweep_share * 100:g}% of the time, in tiles of {how.tile_minutes} minutes", *denser]
        )
        clips = (
            f"{how.alert_clip_share * 100:g}% of the minutes that hold an alert, "
            f"and {how.decoys:g} without for each"
        )
        marks = [f"{mark.type}: {mark.describe()}" for mark in self.marks if mark.describe()]
        if self.least_availability:
            marks.append(f"availability at least {self.least_availability * 100:g}%")
        return [
            ("Cameras", ", ".join(self.cameras)),
            *((name.capitalize(), period.describe()) for name, period in self.periods()),
            ("Armed", "; ".join(each.describe() for each in self.armed) or "all the time"),
            ("Pass marks", "\n".join(marks) or "none yet"),
            ("Sweep", sweep if how.sweep_share else "none"),
            ("Alert clips", clips if how.alert_clip_share else "none"),
            ("Second review", f"{how.second_review_share * 100:g}% of the tasks"),
            ("Breakdowns", ", ".join(self.slices) or "none"),
        ]

    def threshold(self, system: str, live: float | None) -> float | None:
        return {name_key(name): value for name, value in self.thresholds.items()}.get(name_key(system), live)


def _moment(day: date, clock: time, zone: ZoneInfo) -> int:
    return from_datetime(datetime.combine(day, clock, zone))
