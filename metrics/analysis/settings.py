"""What the manager tells the analysis. Forms and `--help` may import this: it is light."""

import json
from dataclasses import asdict, dataclass

from labelling.clocks import HOUR, show_duration
from labelling.errors import Refusal
lazy from labelling.study import Study

NUMBERS = {
    "beta": ("How many times recall outweighs precision (beta)", 0.01, 100),
    "seconds_per_alert": ("Seconds that an operator spends on an alert", 0, 3600),
    "false_alarm_limit": ("Most false alarms per detection for a live alarm", 0, 1_000_000),
    "period_days": ("Days over which misses are stated", 1, 3660),
    "armed_hours": ("Hours a day that a camera is armed, unless a plan says", 0.001, 24),
    "site_cameras": ("Cameras to project to, or 0 for as many as were tested", 0, 1_000_000),
    "bin_seconds": ("Seconds in a time bin, for accuracy", 1, 86_400),
}
"""For each numeric setting: its meaning, and its lowest and highest value."""


def check_range(meaning: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise Refusal(f"{meaning} cannot be {value:g}. Give a number from {lowest:,} to {highest:,}.")


@dataclass(frozen=True)
class Settings:
    beta: float = 2
    seconds_per_alert: float = 30
    false_alarm_limit: float = 10
    period_days: float = 30
    armed_hours: float = 24
    bin_seconds: float = 60
    site_cameras: float = 0
    position: tuple[float, float] | None = None
    """Degrees north and east."""
    expected_conditions: tuple[str, ...] = ()
    """Conditions that matter to the site, to be listed if no footage covers them."""

    def __post_init__(self) -> None:
        for name, (meaning, lowest, highest) in NUMBERS.items():
            check_range(meaning, getattr(self, name), lowest, highest)
        if self.position:
            check_range("The latitude", self.position[0], -90, 90)
            check_range("The longitude", self.position[1], -180, 180)

    @property
    def armed_share(self) -> float:
        """The camera-days in one day of one camera."""
        return self.armed_hours / 24

    @property
    def armed_words(self) -> str:
        return f", armed for {show_duration(self.armed_hours * HOUR)} a day" * (self.armed_share < 1)


def parse_position(words: str) -> tuple[float, float] | None:
    """`52.52, 13.40`, as a map gives it. Nothing at all is no position."""
    if not words.strip():
        return None
    try:
        north, east = map(float, words.replace("−", "-").replace(",", " ").split())
    except ValueError:
        raise Refusal(
            f"'{words}' is not a position. Give latitude and longitude with decimal points, such as "
            "52.52, 13.40. South and west are negative."
        ) from None
    return north, east


def parse_names(words: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, words.split(","))))


def load_settings(study: Study) -> Settings:
    stored = {row["id"]: json.loads(row["value"]) for row in study.rows("SELECT * FROM settings")}
    stored |= {key: tuple(each) for key, each in stored.items() if isinstance(each, list)}
    return Settings(**stored)


def save_settings(study: Study, settings: Settings) -> None:
    before = asdict(load_settings(study))
    if changed := {name: value for name, value in asdict(settings).items() if value != before[name]}:
        with study.edit("change settings", **changed) as edit:
            edit.put("settings", *({"id": key, "value": json.dumps(each)} for key, each in changed.items()))
