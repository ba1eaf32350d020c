"""Files whose length disagrees with their name or with the next file's start."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from labelling.clocks import SECOND, WALL_CLOCK_FROM, show_duration
from labelling.footage.catalogue import recording_numbers
from labelling.spans import Times
from labelling.study import Row, Study

_SLACK = 3 * SECOND
"""Names are cut to the second, and a recorder starts each file on a keyframe."""
_OVERLAP = 0.1
"""The share of a file that may run on into the next, as a recorder's pre-roll does."""
_MOST_SPEED_UP = 12
_TIMING = ("stated_start", "length", "named_length")


@dataclass(frozen=True)
class Misfit:
    row: Row
    """Of the recordings table."""
    expected: int

    @property
    def by_name(self) -> bool:
        return bool(self.row["named_length"])

    @property
    def factor(self) -> float:
        return float(self.expected / self.row["own_length"])

    @property
    def words(self) -> str:
        length, expected = show_duration(self.row["length"]), show_duration(self.expected)
        if self.by_name:
            return f"plays for {length}, but its name spans {expected}"
        return f"plays for {length}, but the next file starts after {expected}"


def study_misfits(study: Study) -> list[Misfit]:
    """Those that nobody has stretched, or chosen to keep as they are."""
    misfits = []
    columns = ["id", "length_settled", *_TIMING]
    for _, (ids, settled, starts, lengths, named) in recording_numbers(study, columns, by="camera, pixels"):
        order = np.argsort(starts, kind="stable")
        order = order[starts[order] >= WALL_CLOCK_FROM]
        expected = _expected_lengths(starts[order], lengths[order], named[order])
        for position in np.flatnonzero((expected > 0) & (settled[order] == 0)):
            (row,) = study.rows("SELECT * FROM recordings WHERE id = ?", int(ids[order[position]]))
            misfits.append(Misfit(row, int(expected[position])))
    return misfits


def find_misfits(rows: Iterable[Row]) -> Iterator[Misfit]:
    for stream in streams(rows):
        expected = _expected_lengths(*(np.array([row[name] or 0 for row in stream]) for name in _TIMING))
        yield from (Misfit(row, int(each)) for row, each in zip(stream, expected, strict=True) if each)


def streams(rows: Iterable[Row]) -> list[list[Row]]:
    """One camera's files of one picture size, in order of time."""
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["stated_start"]):
        found[row["camera"], row["pixels"]].append(row)
    return list(found.values())


def _expected_lengths(starts: Times, lengths: Times, named: Times) -> Times:
    """For each file of a stream, the length that it should have, or 0 if its own will do."""
    steps, played = np.diff(starts), lengths[:-1]
    steady = np.zeros(len(steps), dtype=bool)
    for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        steady[one] |= _alike(steps[one], steps[other]) & _alike(played[one], played[other])
    off = (abs(played - steps) > np.maximum(_SLACK, _OVERLAP * steps)) & (steps > _SLACK)
    # One short file is a gap in the recording. Only file after file falling short alike is a wrong rate.
    off &= (played > steps) | (steady & (steps <= _MOST_SPEED_UP * played))
    by_next = np.zeros_like(lengths)
    by_next[:-1] = np.where(off, steps, 0)
    if len(steps) and steady[-1] and _alike(lengths[-2:-1], lengths[-1:]).all():
        by_next[-1] = by_next[-2]
    by_name = np.where(abs(lengths - named) > np.maximum(_SLACK, named / 50), named, 0)
    return np.where(named, by_name, by_next)


def _alike(values: Times, others: Times) -> NDArray[np.bool_]:
    return np.asarray(abs(values - others) <= values / 50)
