"""What a number of review hours can show, and how many a claim would take."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from labelling.clocks import DAY, HOUR, MINUTE
from labelling.documents import Document
from labelling.names import counted
from labelling.study import Study
from metrics import wording
from metrics.distributions import special
from metrics.intervals import Estimate, proportion, rate
from metrics.plan.state import plan_state

_MOST_EVENTS = 20_000
_POWER = 0.8
SHORTEST_MEASUREMENT = 10 * MINUTE
_HOPELESS_OVERRUN = 10

Counts = NDArray[np.int64]
_Positive = Annotated[float, Field(gt=0, le=1e9)]
_Recall = Annotated[float, Field(gt=0, le=0.999)]


class Guesses(Document):
    cameras: _Positive = 40
    days: _Positive = 90
    events_per_camera_day: _Positive = 1
    false_alarms_per_camera_day: Annotated[float, Field(ge=0, le=1e9)] = 2
    review_hours: _Positive = 300
    speed: _Positive = 4
    """Hours of footage signed off in an hour of work."""
    hourly_cost: Annotated[float, Field(ge=0, le=1e9)] = 30
    recall: _Recall = 0.95
    claim: _Recall = 0.9
    """The recall to be shown."""


@dataclass(frozen=True)
class Need:
    what: str
    events: int
    hours: float
    cost: float


@dataclass(frozen=True)
class Budget:
    guesses: Guesses
    footage_hours: float
    share: float
    """Of all the footage."""
    cost: float
    events_in_pilot: float
    events: float
    recall: Estimate
    false_alarms: Estimate
    needs: list[Need]

    @property
    def sweepable(self) -> bool:
        least = self.needs[0]
        return (
            least.events <= self.events_in_pilot
            and least.hours <= _HOPELESS_OVERRUN * self.guesses.review_hours
        )

    def sentences(self) -> list[str]:
        number, percent = wording.number, wording.percent
        false_alarms = wording.interval(self.false_alarms, number)
        known = f"False alarms a camera-day would be known to about {false_alarms}."
        in_pilot = number(self.events_in_pilot).removesuffix(".0")
        if self.recall.interval:
            known += f" Recall would be known to about {wording.interval(self.recall, percent)}."
        return [
            f"At {self.guesses.speed:g}×, the review covers {number(self.footage_hours)} h of footage, "
            f"{percent(self.share)} of the pilot, at a cost of {self.cost:,.0f}.",
            f"That footage should hold about {number(self.events).removesuffix('.0')} of the pilot's "
            f"{in_pilot} event{'s' * (in_pilot != '1')}.",
            known,
        ]

    def warning(self) -> str:
        claim, least = wording.percent(self.guesses.claim), self.needs[0]
        if self.sweepable:
            enough = self.events >= self.needs[-1].events
            return "" if enough else f"That is likely too few events to show a recall of {claim}."
        beyond_reach = least.events > self.events_in_pilot
        why = "more than the whole pilot holds" if beyond_reach else f"or {least.hours:,.0f} hours of review"
        return (
            "This cannot be measured by sweeping: "
            f"a recall of {claim} takes at least {counted(least.events, 'event')}, "
            f"{why}. Use known or staged incidents for recall, and alert clips for false alarms."
        )

    def to_json(self) -> dict[str, Any]:
        plain = ("footage_hours", "share", "cost", "events_in_pilot", "events", "sweepable")
        return {
            "guesses": self.guesses.model_dump(),
            **{name: getattr(self, name) for name in plain},
            "recall_interval": self.recall.interval,
            "false_alarms_per_camera_day_interval": self.false_alarms.interval,
            "needs": [asdict(each) for each in self.needs],
        }


def events_needed(claim: float, misses: int) -> int:
    """The fewest events, with that many missed, whose one-sided exact 95% bound reaches the claim."""
    fewest = _fewest(lambda events: special.betaincinv(events - misses, misses + 1, 0.05) >= claim)
    return fewest or _MOST_EVENTS


def events_to_pass(claim: float, recall: float) -> int | None:
    """The fewest events with which a system of that recall passes the verdict four times in five."""

    def passes(events: Counts) -> NDArray[np.bool_]:
        # The fewest detections that a system at the claim reaches under 2.5% of the time.
        enough = np.ceil(special.bdtrik(0.975, events, claim)) + 1
        chance = special.betainc(enough, np.maximum(events - enough + 1, 1), recall)
        return np.asarray((enough <= events) & (chance >= _POWER))

    return _fewest(passes) if recall > claim else None


def _fewest(suffice: Callable[[Counts], NDArray[np.bool_]]) -> int | None:
    """Counts are tried in order, since with exact bounds one more event can make things worse."""
    for events in np.array_split(np.arange(1, _MOST_EVENTS), 50):
        if (enough := suffice(events)).any():
            return int(events[np.argmax(enough)])
    return None


def work_out(guesses: Guesses) -> Budget:
    camera_days = guesses.cameras * guesses.days
    swept_days = min(guesses.review_hours * guesses.speed * HOUR / DAY, camera_days)
    events = swept_days * guesses.events_per_camera_day
    hours_a_day = DAY / HOUR / guesses.speed

    def need(what: str, count: int) -> Need:
        hours = count / guesses.events_per_camera_day * hours_a_day
        return Need(what, count, hours, hours * guesses.hourly_cost)

    claim = wording.percent(guesses.claim)
    needs = [
        need(
            f"To claim {claim} with {counted(misses, 'miss', 'misses')}", events_needed(guesses.claim, misses)
        )
        for misses in range(3)
    ]
    if count := events_to_pass(guesses.claim, guesses.recall):
        needs.append(need(f"For a {wording.percent(guesses.recall)} system to pass, 4 times in 5", count))
    seen = math.floor(events + 0.5)
    return Budget(
        guesses,
        footage_hours=swept_days * DAY / HOUR,
        share=swept_days / camera_days,
        cost=swept_days * hours_a_day * guesses.hourly_cost,
        events_in_pilot=camera_days * guesses.events_per_camera_day,
        events=events,
        recall=proportion(round(seen * guesses.recall), seen),
        false_alarms=rate(round(swept_days * guesses.false_alarms_per_camera_day), swept_days),
        needs=needs,
    )


def known_from(study: Study) -> dict[str, float]:
    """Those of the guesses that the study can replace."""
    known: dict[str, float] = {}
    if state := plan_state(study):
        armed = state.armed["test"]
        known |= {
            "cameras": len(armed),
            "days": round(sum(each.length for each in armed.values()) / DAY / len(armed), 2),
        }
        if claims := [mark.least_recall for mark in state.plan.marks if mark.least_recall]:
            known["claim"] = claims[0]
    if speed := measured_speed(study):
        known["speed"] = max(round(speed, 1), 0.1)
    return known


def measured_speed(study: Study) -> float | None:
    """Footage signed off for each hour that reviewers were at work, once there is enough to tell."""
    reviews = study.rows(
        """SELECT v.active, (SELECT max(length) FROM (
            SELECT sum(s.end - s.start) AS length FROM reviewed s WHERE s.review = v.id GROUP BY s.type
        )) AS footage FROM reviews v WHERE v.signed_at IS NOT NULL AND v.active > 0"""
    )
    active, footage = (sum(row[name] or 0 for row in reviews) for name in ("active", "footage"))
    return footage / active if active >= SHORTEST_MEASUREMENT and footage else None
