"""Holding a system against the plan's pass marks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

import numpy as np
import pandas as pd

from labelling.clocks import DAY
from labelling.errors import Refusal
from labelling.names import counted
from labelling.spans import Spans
from metrics import wording
from metrics.evaluation import Evaluation
from metrics.ground import NothingReviewed
from metrics.intervals import Estimate
from metrics.plan.deviations import Deviation
from metrics.plan.estimators import unmeasurable
from metrics.plan.scope import SEALED, Scope, by_camera
from metrics.plan.sources import Source
from metrics.plan.state import PlanState, Sealed
from metrics.systems import System


class Grounds(Protocol):
    """What a verdict needs: a study's `Ground`, or the rows of a report."""

    @property
    def state(self) -> PlanState | None: ...
    @property
    def deviations(self) -> Sequence[Deviation]: ...
    def evaluate(self, system: System, scope: Scope, *, blind: bool) -> Evaluation: ...
    def outages(self, system: System) -> pd.DataFrame: ...


class Finding(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"

    @property
    def meaning(self) -> str:
        return {
            Finding.PASS: "Every 95% interval clears its pass mark, for the period tested.",
            Finding.FAIL: "At least one 95% interval lies wholly on the wrong side of its pass mark.",
            Finding.INCONCLUSIVE: "The evidence is too thin to say on which side of its mark "
            "every figure lies.",
        }[self]


def _finding(*, passes: bool, fails: bool) -> Finding:
    if fails:
        return Finding.FAIL
    return Finding.PASS if passes else Finding.INCONCLUSIVE


def at_least(mark: float, estimate: Estimate) -> Finding:
    low, high = estimate.interval or (-math.inf, math.inf)
    return _finding(passes=low >= mark, fails=high < mark)


def at_most(mark: float, estimate: Estimate) -> Finding:
    low, high = estimate.interval or (-math.inf, math.inf)
    return _finding(passes=high <= mark, fails=low > mark)


def overall(findings: Iterable[Finding]) -> Finding:
    found = set(findings)
    return _finding(passes=found == {Finding.PASS}, fails=Finding.FAIL in found)


@dataclass(frozen=True)
class Check:
    """One pass mark, held against what was measured."""

    figure: str
    """`recall`, `false_alarms_per_camera_day` or `availability`."""
    type: str | None
    mark: float
    estimate: Estimate
    source: Source | None = None

    @property
    def _is_rate(self) -> bool:
        return self.figure == "false_alarms_per_camera_day"

    @property
    def finding(self) -> Finding:
        return (at_most if self._is_rate else at_least)(self.mark, self.estimate)

    @property
    def title(self) -> str:
        figure = "False alarms a camera-day" if self._is_rate else self.figure.capitalize()
        return f"{figure}, {self.type}" if self.type else figure

    @property
    def wanted(self) -> str:
        return f"at most {self.mark:g}" if self._is_rate else f"at least {self.mark * 100:g}%"

    def show(self, value: float) -> str:
        """With more digits where rounding would take it to the mark, or across."""
        usual = (wording.number if self._is_rate else wording.percent)(value)
        scale, unit = (1, "") if self._is_rate else (100, "%")
        side = np.sign(value - self.mark)
        for words in (usual, *(f"{value * scale:,.{places}f}{unit}" for places in range(1, 7))):
            rounded = float(words.strip("<>%").replace(",", ""))
            if np.sign(round(rounded - self.mark * scale, 9)) == side:
                return words
        return usual

    @property
    def measured(self) -> str:
        if self.estimate.value is None:
            return wording.NOT_MEASURABLE
        if self.estimate.low == self.estimate.high:
            return f"{self.estimate.value:.2%}"
        return f"{self.show(self.estimate.value)} ({wording.interval(self.estimate, self.show)})"


@dataclass(frozen=True)
class Verdict:
    system: System
    checks: list[Check]
    evaluations: dict[Source, Evaluation]
    """What it rests on."""
    reservations: list[str]

    @property
    def finding(self) -> Finding:
        return overall(each.finding for each in self.checks)

    def to_json(self) -> dict[str, Any]:
        checks = [
            {"figure": c.figure, "type": c.type, "mark": c.mark, "source": c.source, "finding": c.finding}
            | {"value": c.estimate.value, "interval": c.estimate.interval}
            for c in self.checks
        ]
        return {
            "system": self.system.title,
            "verdict": self.finding,
            "checks": checks,
            "reservations": self.reservations,
        }


def judge(ground: Grounds, system: System) -> Verdict:
    """On the test period, by the frozen rules and threshold, and on blind labels only."""
    state = ground.state
    if state is None or not state.frozen:
        raise Refusal("A verdict needs a frozen plan with pass marks.")
    if state.sealed:
        raise Sealed(SEALED)
    evaluations = {}
    for source in (Source.SWEEP, Source.CLIPS):
        try:
            evaluations[source] = ground.evaluate(system, Scope(source, "test"), blind=True)
        except NothingReviewed:
            continue
    checks = list(marks_against(state, evaluations))
    if state.plan.least_availability:
        availability = _availability(ground, state, system, evaluations)
        checks.append(Check("availability", None, state.plan.least_availability, availability))
    return Verdict(system, checks, evaluations, list(_reservations(ground, state, system, evaluations)))


def marks_against(state: PlanState, evaluations: dict[Source, Evaluation]) -> Iterator[Check]:
    # The plan says which source speaks for false alarms, so that nobody can pick the kinder one later.
    false_alarms_from = Source.CLIPS if state.plan.sampling.alert_clip_share else Source.SWEEP
    for mark in state.plan.marks:
        for figure, limit, source in (
            ("recall", mark.least_recall, Source.SWEEP),
            ("false_alarms_per_camera_day", mark.most_false_alarms, false_alarms_from),
        ):
            if limit is not None:
                tally = evaluations[source].tally(mark.type) if source in evaluations else None
                estimate = (
                    getattr(tally, figure) if tally else unmeasurable("nothing has been reviewed for it")
                )
                yield Check(figure, mark.type, limit, estimate, source)


def _availability(
    ground: Grounds, state: PlanState, system: System, evaluations: dict[Source, Evaluation]
) -> Estimate:
    """Over all the armed time of the test, not a sample of it, so it has no interval to speak of."""
    outages = ground.outages(system)
    down = by_camera(outages)
    # In a test that is opened or closed early, the days that never came are no time up.
    drawn = [draw.end for each in evaluations.values() for draw in each.sample.draws]
    so_far = system.version.time & Spans.between(None, max([*drawn, *outages["end"]]) if drawn else None)
    armed = up = 0
    for camera, spans in state.armed["test"].items():
        live = spans & so_far
        armed += live.length
        up += (live - down.get(camera.name, Spans())).length
    share = up / armed if armed else None
    return Estimate(
        up / DAY, armed / DAY, share, share, "counted over all armed time, from the outages given"
    )


def _reservations(
    ground: Grounds, state: PlanState, system: System, evaluations: dict[Source, Evaluation]
) -> Iterator[str]:
    if not state.closed:
        yield "The test has not closed, so this is an interim verdict."
    for source, each in evaluations.items():
        yield from (f"{source.words}: {caution}" for caution in each.cautions)
    if state.plan.least_availability and ground.outages(system).empty:
        yield "No outages were given, so the system is taken to have been up throughout."
    if deviations := [each for each in ground.deviations if each.system in (None, system.name)]:
        yield (
            f"There {'was' if len(deviations) == 1 else 'were'} {counted(len(deviations), 'deviation')} "
            "from the plan."
        )
