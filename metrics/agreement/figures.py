"""How well two reviews agree, event by event. In bins of time, the empty hours would make any two agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labelling.clocks import SECOND, show_duration
from labelling.names import counted
from labelling.reviews.comparing import Pair
from labelling.reviews.reference import Comparison, compare_reviews
from labelling.reviews.tasks import list_tasks
from labelling.standard import current_standard
from labelling.study import Study

TOLERANCES = (0.5, 1.0, 2.0, 5.0, 10.0, None)
"""Seconds between two starts. None is any two labels that were paired."""


@dataclass(frozen=True)
class AtTolerance:
    tolerance: float | None
    agreed: int
    """Events that both gave the same type, with starts this close."""
    share: float | None
    """Twice that, over all the labels of both."""

    @property
    def title(self) -> str:
        return "Any overlap" if self.tolerance is None else f"Within {self.tolerance:g} s"

    @property
    def cell(self) -> str:
        return "not measurable" if self.share is None else f"{self.share:.0%} ({self.agreed:,})"


@dataclass(frozen=True)
class Timing:
    """Seconds between the two reviews' marks for one edge of an event."""

    median: float
    ninetieth: float
    bias: float
    """The median of the second review's mark less the first's."""


@dataclass(frozen=True)
class Figures:
    type: str | None
    """None is all types."""
    first: int
    second: int
    by_tolerance: list[AtTolerance]
    starts: Timing | None
    ends: Timing | None


@dataclass(frozen=True)
class Agreement:
    sent: int
    signed: int
    seconds_compared: float
    figures: list[Figures]
    """All types, and then each that either review marked."""
    both_marked: int
    same_type: int
    kappa: float | None
    """Cohen's, on the types of the events that both marked."""
    disagreements: int
    unsettled: int

    def sentences(self) -> list[str]:
        if not self.sent:
            return ["No task went to a second reviewer, so agreement was not measured."]
        said = [f"Second reviews signed off: {self.signed:,} of {self.sent:,}."]
        if self.seconds_compared:
            said[0] += f" Two people have reviewed the same {show_duration(self.seconds_compared * SECOND)}."
        whole = self.figures[0]
        if (paired := whole.by_tolerance[-1]).share is None:
            return [*said, "There is no event to compare, so agreement is not measurable."]
        said.append(
            f"The first review marked {counted(whole.first, 'event')} and the second {whole.second:,}. "
            f"They agree on {paired.agreed:,}: an agreement of {paired.share:.0%}."
        )
        if whole.starts and whole.ends:
            said.append(
                f"Their starts differ by a median of {whole.starts.median:.1f} s (nine in ten by "
                f"{whole.starts.ninetieth:.1f} s or less), and their ends by {whole.ends.median:.1f} s."
            )
        if self.both_marked:
            kappa = "not measurable with one type" if self.kappa is None else f"{self.kappa:.2f}"
            said.append(
                f"Of the {counted(self.both_marked, 'event')} that both marked, they gave {self.same_type:,} "
                f"the same type. Cohen's kappa is {kappa}."
            )
        if self.disagreements:
            settled = self.disagreements - self.unsettled
            rest = " In the rest, the first review stands." if self.unsettled else ""
            said.append(f"Disagreements settled: {settled:,} of {self.disagreements:,}.{rest}")
        return said


def measure_agreement(study: Study, comparison: Comparison | None = None) -> Agreement:
    """From the labels as their makers left them: adjudication does not improve it."""
    comparison = comparison or compare_reviews(study)
    repeats = [task for task in list_tasks(study) if task.second_of]
    signed, unsettled = sum(bool(task.signed_by) for task in repeats), len(comparison.unsettled)
    names = [each.name for each in current_standard(study).types]
    return agreement_of(comparison.pairs, names, len(repeats), signed, comparison.time, unsettled)


def agreement_of(
    pairs: Sequence[Pair], type_names: Sequence[str], sent: int, signed: int, time: int, unsettled: int
) -> Agreement:
    types = [(pair.first.type, pair.second.type) for pair in pairs if pair.first and pair.second]
    marked = {label.type for pair in pairs for label in pair.labels}
    return Agreement(
        sent,
        signed,
        time / SECOND,
        [_figures(pairs, name) for name in (None, *filter(marked.__contains__, type_names))],
        len(types),
        sum(first == second for first, second in types),
        kappa(types),
        sum(bool(pair.cause) for pair in pairs),
        unsettled,
    )


def _figures(pairs: Sequence[Pair], name: str | None) -> Figures:
    first = second = 0
    starts, ends = [], []
    for pair in pairs:
        one, other = (
            each if each and name in (None, each.type) else None for each in (pair.first, pair.second)
        )
        first, second = first + bool(one), second + bool(other)
        if one and other and one.type == other.type:
            starts.append((other.start - one.start) / SECOND)
            ends.append(((other.end or 0) - (one.end or 0)) / SECOND)
    by_tolerance = []
    for tolerance in TOLERANCES:
        agreed = sum(tolerance is None or abs(each) <= tolerance for each in starts)
        by_tolerance.append(
            AtTolerance(tolerance, agreed, 2 * agreed / (first + second) if first + second else None)
        )
    return Figures(name, first, second, by_tolerance, _timing(starts), _timing(ends))


def _timing(differences: list[float]) -> Timing | None:
    if not differences:
        return None
    sizes = np.abs(differences)
    ninetieth = np.quantile(sizes, 0.9, method="inverted_cdf")
    return Timing(float(np.median(sizes)), float(ninetieth), float(np.median(differences)))


def kappa(types: Sequence[tuple[str, str]]) -> float | None:
    firsts, seconds = (Counter(each[side] for each in types) for side in (0, 1))
    total, by_chance = len(types), sum(count * seconds[name] for name, count in firsts.items())
    same = sum(first == second for first, second in types)
    return (same * total - by_chance) / (total**2 - by_chance) if total**2 > by_chance else None
