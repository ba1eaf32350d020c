"""Files whose length disagrees with their name or with the next file's start."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from labelling.clocks import SECOND, WALL_CLOCK_FROM, show_duration
from labelling.study import Row, Study

_SLACK = 3 * SECOND
"""Names are cut to the second, and a recorder starts each file on a keyframe."""
_OVERLAP = 0.1
"""The share of a file that may run on into the next, as a recorder's pre-roll does."""
_MOST_SPEED_UP = 12


@dataclass(frozen=True)
class Misfit:
    row: Row
    """Of the recordings table."""
    expected: int
    by_name: bool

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
    rows = study.rows(
        """SELECT id, camera, path, stated_start, length, own_length, pixels, named_length, length_settled
        FROM recordings WHERE stated_start >= ?""",
        WALL_CLOCK_FROM,
    )
    return [each for each in find_misfits(rows) if not each.row["length_settled"]]


def find_misfits(rows: Iterable[Row]) -> Iterator[Misfit]:
    for stream in streams(rows):
        by_next = dict(_against_next(stream))
        for position, row in enumerate(stream):
            if named := row["named_length"]:
                if abs(row["length"] - named) > max(_SLACK, named / 50):
                    yield Misfit(row, named, by_name=True)
            elif position in by_next:
                yield Misfit(row, by_next[position], by_name=False)


def streams(rows: Iterable[Row]) -> list[list[Row]]:
    """One camera's files of one picture size, in order of time."""
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["stated_start"]):
        found[row["camera"], row["pixels"]].append(row)
    return list(found.values())


def _against_next(stream: Sequence[Row]) -> Iterator[tuple[int, int]]:
    """Positions in the stream, each with the length that it should have."""
    steps = [later["stated_start"] - row["stated_start"] for row, later in pairwise(stream)]
    lengths = [row["length"] for row in stream]

    def alike(values: Sequence[int], one: int, other: int) -> bool:
        return 0 <= other < len(values) and abs(values[one] - values[other]) <= values[one] / 50

    for position, step in enumerate(steps):
        excess = lengths[position] - step
        if abs(excess) <= max(_SLACK, _OVERLAP * step) or step <= _SLACK:
            continue
        steady = any(
            alike(steps, position, other) and alike(lengths, position, other)
            for other in (position - 1, position + 1)
        )
        # One short file is a gap in the recording. Only file after file falling short alike is a wrong rate.
        if excess > 0 or (steady and step <= _MOST_SPEED_UP * lengths[position]):
            yield position, step
            if steady and position + 1 == len(steps) and alike(lengths, position, position + 1):
                yield position + 1, step
