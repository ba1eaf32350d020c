"""A day at a site of any size: how many of its alerts would be true, and whether that is bearable."""

from dataclasses import dataclass
from typing import Any, Literal

from labelling.clocks import DAY
from metrics.analysis.figures import Figure, Figures, Reading
from metrics.analysis.settings import Settings, check_range
from metrics.wording import number, percent

MOST_CAMERAS = 10**9
_MOST = 10**12
_MARKS = 80


@dataclass(frozen=True)
class Projection:
    figures: Figures
    limit: float

    @property
    def scant(self) -> bool:
        """A little footage is mostly chosen for its events, and so flatters the share of true alerts."""
        return self.figures.reviewed_time is not None and self.figures.reviewed_time < DAY

    @property
    def use(self) -> Literal["live alarm", "search only", "undecided"]:
        """A measured ratio decides only when its whole interval lies on one side of the limit."""
        ratio = self.figures["false_alarms_per_detection"]
        if ratio.value is None:
            return "undecided"
        low, high = ratio.interval or (ratio.value, ratio.value)
        if low > self.limit:
            return "search only"
        return "live alarm" if high <= self.limit and not self.scant else "undecided"

    @property
    def verdict(self) -> str:
        ratio = self.figures["false_alarms_per_detection"].value
        if ratio is None:
            return "With no detection, nothing shows that it would serve as a live alarm or for search."
        measure = f"{number(ratio)} false alarms for each detection"
        if self.scant and self.use == "undecided":
            return (
                f"It has {measure}, but less than a camera-day of footage cannot show how rare events are at "
                "the site. To see whether it could serve as a live alarm, project from typed rates."
            )
        return {
            "live alarm": f"It can serve as a live alarm: {measure} is within the limit of {self.limit:g}.",
            "search only": f"It serves only for search: {measure} is over the limit of {self.limit:g}.",
            "undecided": f"Too close to call: {measure}, and the interval spans the limit of {self.limit:g}.",
        }[self.use]

    def picture(self) -> list[str]:
        """A day's alerts as a line of marks for a terminal, and its key. Any that there are get a mark."""
        true, false = (self.figures[key].value or 0 for key in ("detections_per_day", "false_alarms_per_day"))
        if not true + false:
            return []
        hits = min(max(round(_MARKS * true / (true + false)), bool(true)), _MARKS - bool(false))
        return [
            "#" * hits + "." * (_MARKS - hits),
            f"A day's alerts: {number(true)} true (#) and {number(false)} false (.).",
        ]

    def to_json(self) -> dict[str, Any]:
        figures = self.figures.to_json()
        given = {key: value for key, value in figures.items() if not key.endswith("_method")}
        return given | {"false_alarm_limit": self.limit, "use": self.use, "verdict": self.verdict}


def from_rates(
    cameras: float,
    events_per_camera_day: float,
    recall: float,
    false_per_camera_day: float,
    settings: Settings,
) -> Projection:
    check_range("The number of cameras", cameras, 1, MOST_CAMERAS)
    check_range("Events a camera-day", events_per_camera_day, 0, _MOST)
    check_range("False alarms a camera-day", false_per_camera_day, 0, _MOST)
    return _typed(cameras * events_per_camera_day, recall, cameras * false_per_camera_day, settings)


def from_screening(
    population: float, prevalence: float, recall: float, specificity: float, settings: Settings
) -> Projection:
    """For a day on which that many people or items are each tested once."""
    check_range("The population", population, 1, _MOST)
    check_range("Prevalence", prevalence, 0, 1)
    check_range("Specificity", specificity, 0, 1)
    return _typed(
        population * prevalence, recall, population * (1 - prevalence) * (1 - specificity), settings
    )


def _typed(events: float, recall: float, false: float, settings: Settings) -> Projection:
    check_range("Recall", recall, 0, 1)
    detections = events * recall
    values = (
        false,
        detections,
        events - detections,
        (false + detections) * settings.seconds_per_alert / 60,
        false / detections if detections else None,
        detections / (detections + false) if detections + false else None,
    )
    # Twelve figures drop the dust of binary fractions, so that 169,830 is not 169,830.00000000015.
    return _project(settings, *(Reading(each and float(f"{each:.12g}")) for each in values))


def assumption(settings: Settings) -> str:
    return f"This takes every camera and day to be like the reviewed footage{settings.armed_words}."


def from_measured(measured: Figures, cameras: float, settings: Settings) -> Projection:
    check_range("The number of cameras", cameras, 1, MOST_CAMERAS)
    false = measured["false_alarms_per_camera_day_elsewhere"]
    camera_days = cameras * settings.armed_share
    return _project(
        settings,
        (false if false.interval else measured["false_alarms_per_camera_day"]).times(camera_days),
        measured["detections_per_camera_day"].times(camera_days),
        measured["missed_per_camera_period"].times(cameras / settings.period_days),
        measured["operator_minutes_per_camera_day"].times(camera_days),
        measured["false_alarms_per_detection"],
        measured["precision"],
        reviewed_time=measured.reviewed_time,
    )


def _project(settings: Settings, *readings: Reading, reviewed_time: int | None = None) -> Projection:
    false, detections, missed, minutes, ratio, precision = readings
    days = settings.period_days
    rows = (
        Figure("false_alarms_per_day", "False alarms a day", false, number, listing="False alarms"),
        Figure("detections_per_day", "Detections a day", detections, number, listing="Detected"),
        Figure("missed_per_day", "Missed a day", missed, number, listing="Missed"),
        Figure("missed_per_period", f"Missed in {days:g} days", missed.times(days), number, listing="Missed"),
        Figure("operator_minutes_per_day", "Operator minutes a day", minutes, number, listing="All alerts"),
        Figure(
            "false_alarms_per_detection", "False alarms per detection", ratio, number, listing="False alarms"
        ),
        Figure("precision", "Precision", precision, percent, listing="All alerts"),
    )
    return Projection(Figures(rows, reviewed_time), settings.false_alarm_limit)
