"""Figures in words. The window, the terminal and the report all take them from here, and so agree."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from labelling.clocks import HOUR, show_duration
from labelling.names import counted
from metrics import intervals
from metrics.scoring import AlertOutcome, Estimate, Tally

SCOPE = (
    "Exploratory: this footage only. It was not sampled by a plan, so the figures say nothing of other time."
)
UNWEIGHTED = (
    "These are counts of the sample, which took some time more densely than other. They are not weighted."
)
NOT_WHOLE = (
    "This needs both misses and false alarms, so it needs a sweep or free review of continuous footage. "
    "For any other source, see 'score'."
)
TRIED_THRESHOLD = "A threshold chosen from these results flatters them. Confirm it on other footage."
NOT_MEASURABLE = intervals.NOT_MEASURABLE
ALERT_FLOW = {
    "Detections": AlertOutcome.DETECTION,
    "False alarms": AlertOutcome.FALSE_ALARM,
    "Repeats": AlertOutcome.REPEAT,
    "Late": AlertOutcome.LATE,
    "On uncertain events": AlertOutcome.UNCERTAIN,
    "Outside reviewed time": AlertOutcome.UNREVIEWED,
    "Held off": AlertOutcome.HELD_OFF,
    "Below the threshold": AlertOutcome.BELOW_THRESHOLD,
}


def percent(share: float) -> str:
    """Never rounded to a flattering 100% or 0%. NaN, which tables use for no value, is a dash."""
    if math.isnan(share):
        return "–"
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    """Two or three figures, with no exponent. NaN is a dash."""
    if math.isnan(value):
        return "–"
    decimals = 0 if value == 0 or abs(value) >= 99.95 else max(1, 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}"


def hours(count: float) -> str:
    return show_duration(count * HOUR)


def score(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.4g}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


def figure(estimate: Estimate, show: Callable[[float], str]) -> str:
    return NOT_MEASURABLE if estimate.value is None else show(estimate.value)


def interval(estimate: intervals.Bounded, show: Callable[[float], str]) -> str:
    return " to ".join(map(show, estimate.interval or ()))


@dataclass(frozen=True)
class Headline:
    caption: str
    figure: str
    detail: str


def headlines(tally: Tally) -> tuple[Headline, Headline, Headline, Headline]:
    """Missed events, false alarms, recall and precision."""

    def estimated(
        caption: str, estimate: Estimate, show: Callable[[float], str], counts: str, lack: str
    ) -> Headline:
        if estimate.weighted is not None:
            counts = f"weighted, from {counts}"
        if estimate.interval:
            counts += f"; 95% interval {interval(estimate, show)}"
        if estimate.value is None:
            why = lack if estimate.method == NOT_MEASURABLE else estimate.method
            return Headline(caption, NOT_MEASURABLE, why)
        return Headline(caption, show(estimate.value), counts)

    no_events = "no event in the reviewed time"
    uncertain = f"; {tally.uncertain_events:,} more uncertain" if tally.uncertain_events else ""
    missed = f"{tally.detected:,} detected{uncertain}" if tally.events else no_events + uncertain
    # A weighted rate is not the count over the time, and the two side by side would invite the division.
    weighted = tally.false_alarms_per_camera_day.weighted is not None
    false = f"{tally.false_alarms:,} " + ("seen" if weighted else f"in {show_duration(tally.up_time)}")
    misses = Headline("Missed events", f"{tally.missed:,} of {tally.events:,}", missed)
    if tally.recall.value is None and tally.recall.method != NOT_MEASURABLE:
        misses = Headline(misses.caption, NOT_MEASURABLE, tally.recall.method)
    return (
        misses,
        estimated(
            "False alarms a camera-day", tally.false_alarms_per_camera_day, number, false, "no reviewed time"
        ),
        estimated("Recall", tally.recall, percent, f"{tally.detected:,} of {tally.events:,}", no_events),
        estimated(
            "Precision",
            tally.precision,
            percent,
            f"{tally.detected:,} of {tally.detected + tally.false_alarms:,}",
            "no detection and no false alarm",
        ),
    )


def in_brief(tally: Tally) -> str:
    missed, false_alarms, recall, _ = headlines(tally)
    shown = {"missed": missed, "recall": recall, "false alarms a camera-day": false_alarms}
    parts = [f"{what} {each.figure}" for what, each in shown.items() if each.figure != NOT_MEASURABLE]
    return ", ".join(parts) or NOT_MEASURABLE


def extrapolated(tally: Tally, missed: Estimate) -> str:
    def rounded(count: float) -> str:
        return f"{float(f'{count:.2g}'):,.0f}"

    return (
        f"{counted(tally.missed, 'miss', 'misses')} seen in the sample: "
        f"about {figure(missed, rounded)} in all the time that it was drawn from "
        f"(95% interval {interval(missed, rounded)})."
    )


def rests_on(tally: Tally) -> str:
    words = f"{show_duration(tally.reviewed_time)} of footage reviewed"
    down = tally.reviewed_time - tally.up_time
    return f"{words}, of which the system was down for {show_duration(down)}" if down else words


def alert_flow(tally: Tally) -> list[tuple[str, int]]:
    """What became of the alerts. The counts add up to `tally.alerts`."""
    counts = (
        tally.detected,
        tally.false_alarms,
        tally.repeats,
        tally.late_alerts,
        tally.uncertain_alerts,
        tally.unreviewed_alerts,
        tally.held_off,
        tally.below_threshold,
    )
    return list(zip(ALERT_FLOW, counts, strict=True))


def other_outcomes(tally: Tally) -> str:
    """The alerts that are neither a detection nor a false alarm."""
    others = [(name, count) for name, count in alert_flow(tally)[2:] if count]
    if not others:
        return ""
    listing = ", ".join(f"{name.lower()} {count:,}" for name, count in others)
    return f"{counted(sum(count for _, count in others), 'other alert')}: {listing}."
