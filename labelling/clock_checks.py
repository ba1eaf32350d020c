"""Clock checks: what a clock showed at moments whose true time is known, and the correction that follows."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import ArrayLike

from labelling.clocks import DAY, HOUR, MINUTE, SECOND, has_clock, show_duration, show_time
from labelling.errors import Refusal
from labelling.spans import Times
from labelling.study import Row
lazy from labelling.tables import parse_time

_MOST_DRIFT = 0.01
"""No clock gains or loses this share of the time that passes. It was set in between."""
_READING_ERROR = 2 * SECOND
_LARGEST_OFFSET = 100 * 365 * DAY
_FAR = 2**61


@dataclass(frozen=True, slots=True)
class Check:
    at: int
    """The true time."""
    showed: int
    reset: bool = False
    """Whether the clock was set at this moment, so that earlier checks say nothing of what follows."""
    note: str = ""
    id: int = 0

    @classmethod
    def from_row(cls, row: Row) -> Check:
        return cls(row["at"], row["showed"], bool(row["reset"]), row["note"], row["id"])

    def to_row(self, number: int) -> Row:
        return {"id": number, "at": self.at, "showed": self.showed, "reset": self.reset, "note": self.note}

    @property
    def ahead(self) -> int:
        return self.showed - self.at

    @property
    def finding(self) -> str:
        if not self.ahead:
            return "right"
        return f"{_show_offset(abs(self.ahead))} {'ahead' if self.ahead > 0 else 'behind'}"


def typed_check(at: str, showed: str | None, ahead: float | None, zone: str, reset: bool, note: str) -> Check:
    """From the true time, and either what the clock showed or by how many seconds it was ahead."""
    if bool(showed) == (ahead is not None):
        raise Refusal("Give either the time that the clock showed, or how far ahead it was.")
    if ahead is not None and not abs(ahead * SECOND) < _LARGEST_OFFSET:
        raise Refusal(f"A clock cannot be {ahead:g} seconds ahead.")
    true = parse_time(at, zone)
    shown = parse_time(showed, zone) if showed else true + round((ahead or 0) * SECOND)
    if not (has_clock(true) and has_clock(shown)):
        raise Refusal("A clock check needs dates and times of day, such as 2026-06-14 14:05:10.")
    return Check(true, shown, reset, note.strip())


class Clock:
    """The offset runs straight from check to check, and is held before the first and after the last.

    ahead |      o---o           o a check
          | ----o     \\          x a reset
          |            o---
          |                x-----o----
    """

    def __init__(self, checks: Iterable[Check]) -> None:
        self.checks = sorted(checks, key=lambda check: (check.at, check.reset))
        # Before a first check that is a reset, nothing is known against the clock.
        unchecked = [Check(first.at, first.at) for first in self.checks[:1] if first.reset]
        self._runs: list[list[Check]] = []
        for check in unchecked + self.checks:
            if check.reset or not self._runs:
                self._runs.append([])
            self._runs[-1].append(check)

    def validate(self, zone: ZoneInfo) -> None:
        for earlier, later in (pair for run in self._runs for pair in pairwise(run)):
            passed, gained = later.at - earlier.at, later.ahead - earlier.ahead
            if not passed:
                raise Refusal(f"This clock already has a check at {show_time(later.at, zone)}.")
            if abs(gained) > min(_MOST_DRIFT * passed + _READING_ERROR, passed / 2):
                raise Refusal(
                    f"The clock would be {earlier.finding} at {show_time(earlier.at, zone)} and "
                    f"{later.finding} at {show_time(later.at, zone)}. No clock drifts so fast. "
                    "If it was set in between, enter that moment as a reset."
                )

    def true_times(self, shown: ArrayLike) -> Times:
        times = np.asarray(shown, dtype=np.int64)
        best, least_doubt = times, np.full(times.shape, 2 * _FAR)
        edges = [-_FAR, *(run[0].at for run in self._runs[1:]), _FAR]
        for run, (since, until) in zip(self._runs, pairwise(edges), strict=False):
            showed = np.array([check.showed for check in run])
            true = times - np.round(np.interp(times, showed, [check.ahead for check in run])).astype(np.int64)
            if len(self._runs) == 1:
                return true
            # A time belongs to the run in which the clock showed it. If several did, to the nearest.
            doubt = np.abs(times - times.clip(showed[0], showed[-1])) + _FAR * (
                (true < since) | (true >= until)
            )
            best, least_doubt = np.where(doubt <= least_doubt, true, best), np.minimum(doubt, least_doubt)
        return best

    def remarks(self) -> list[str]:
        """For each check, what it says beside the one before."""
        remarks = ["reset" if check.reset else "" for check in self.checks[:1]]
        for earlier, later in pairwise(self.checks):
            gained = later.ahead - earlier.ahead
            if later.reset:
                twice = f", so {_show_offset(-gained)} of its times came twice" if gained < 0 else ""
                remarks.append(f"reset{twice}")
            elif gained:
                daily = abs(gained) * DAY / (later.at - earlier.at)
                stepped = abs(gained) > HOUR / 3 or (daily > MINUTE and abs(gained) > 5 * _READING_ERROR)
                remarks.append(
                    f"{'gaining' if gained > 0 else 'losing'} {_show_offset(round(daily, -4))} a day"
                    + (", which looks more like a reset than drift" if stepped else "")
                )
            else:
                remarks.append("")
        return remarks


def _show_offset(length: float) -> str:
    """To the second or better, which a rounded `1.2 h` is not."""
    if length >= 100 * HOUR:
        return f"{length / DAY:,.0f} days" if length >= 10 * DAY else show_duration(length)
    hours, rest = divmod(round(length), HOUR)
    parts = ((hours, "h"), (rest // MINUTE, "min"), (round(rest % MINUTE / SECOND, 3), "s"))
    return " ".join(f"{count:g} {unit}" for count, unit in parts if count) or "0 s"
