"""Train, tune and test sets that share no day, or no camera.

Neighbouring frames are near copies, so a model tested on frames from the days it trained on looks better than
it is. Each day or camera gets its set from the seed and its own number alone, so more data moves nothing.
"""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from labelling.cameras import list_cameras
from labelling.clocks import local_days, show_duration, to_datetime
from labelling.errors import Refusal
from labelling.exchange.writing import LabelSet, label_set, new_folder, write_set
from labelling.names import counted
from labelling.span_tables import spans_by, spans_table
from labelling.spans import Spans
from labelling.study import Study

SETS = ("train", "tune", "test")

_GOLDEN = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Split:
    by: Literal["day", "camera"] = "day"
    shares: Sequence[float] = (70, 15, 15)
    seed: int = 0

    def __post_init__(self) -> None:
        sound = len(self.shares) == len(SETS) and all(0 <= each < math.inf for each in self.shares)
        if not (sound and any(self.shares)):
            raise Refusal("Give three shares, for train, tune and test, such as 70, 15 and 15.")

    @cached_property
    def _walk(self) -> tuple[float, float]:
        """An origin and a step round a circle. A continued fraction of ones and twos spreads evenly."""
        dice, step = random.Random(self.seed), _GOLDEN
        for _ in range(6):
            step = 1 / (1 + round(dice.random()) + step)
        return dice.random(), step

    def set_of(self, number: int) -> int:
        """Unlike a hash, this brings even a dozen days close to the shares."""
        origin, step = self._walk
        point = (origin + number * step) % 1 * sum(self.shares)
        return sum(point >= edge for edge in accumulate(self.shares[:-1]))


@dataclass(frozen=True)
class Part:
    name: str
    labels: LabelSet
    days: int
    cameras: int
    clips: int
    reviewed: int
    """Camera time, for at least one type."""

    @property
    def holds(self) -> str:
        counts = ((self.days, "day"), (self.cameras, "camera"), (self.clips, "clip"))
        return ", ".join(counted(*each) for each in counts if each[0]) or "nothing"

    @property
    def by_type(self) -> dict[str, int]:
        return dict(sorted(Counter(self.labels.events["type"]).items()))

    @property
    def events_in_words(self) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in self.by_type.items()) or "none"

    def summary(self) -> str:
        return f"{self.name}: {self.holds}; {show_duration(self.reviewed)} reviewed; {self.events_in_words}."


def split_labels(study: Study, split: Split) -> list[Part]:
    whole = label_set(study)
    cameras = {camera.name: camera for camera in list_cameras(study)}
    events, reviewed = dict(list(whole.events.groupby("camera"))), spans_by(whole.reviewed, "camera")
    sets = pd.Series(0, whole.events.index)
    shares: list[dict[str, Spans]] = [{} for _ in SETS]
    days: list[set[int]] = [set() for _ in SETS]
    lengths = [0 for _ in SETS]
    for name in sorted(events.keys() | reviewed.keys(), key=str):
        camera = cameras[str(name)]
        own, seen = events.get(name, whole.events[:0]), reviewed.get(name, Spans())
        runs = Spans.from_arrays(own["start"], np.maximum(own["end"], own["start"] + 1))
        if camera.has_clock and split.by == "day":
            times = _by_day(runs, seen, split, study.zone, days)
        else:
            times = [~Spans() if at == split.set_of(camera.id) else Spans() for at in range(len(SETS))]
        for at, time in enumerate(times):
            if time & (seen | runs):
                sets[own.index[time.covers(own["start"])]] = at
                shares[at][camera.name] = time
                lengths[at] += (time & seen).length
    parts, by_type = [], spans_by(whole.reviewed, ["camera", "type"])
    for at, (title, share) in enumerate(zip(SETS, shares, strict=True)):
        frame = spans_table({key: spans & share[key[0]] for key, spans in by_type.items() if key[0] in share})
        clocks = sum(cameras[name].has_clock for name in share)
        labels = LabelSet(whole.events[sets == at], frame)
        parts.append(Part(title, labels, len(days[at]), clocks, len(share) - clocks, lengths[at]))
    return parts


def _by_day(runs: Spans, seen: Spans, split: Split, zone: ZoneInfo, days: list[set[int]]) -> list[Spans]:
    """Each set's time on one camera, noting its `days`. Overlapping events stay with the day they began."""
    pieces: list[list[tuple[int, int]]] = [[] for _ in SETS]
    quiet = (piece for span in seen - runs for piece in local_days(*span, zone))
    for start, end in (*runs, *quiet):
        day = to_datetime(start, zone).toordinal()
        at = split.set_of(day)
        pieces[at].append((start, end))
        days[at].add(day)
    return [Spans(each) for each in pieces]


def doubts(parts: Sequence[Part], split: Split) -> list[str]:
    """Sets that should hold something, and lack a type altogether."""
    types = dict.fromkeys(name for part in parts for name in part.by_type)
    return [
        f"The {part.name} set has no {' and no '.join(lacks)}. Review more, or change the shares."
        for part, share in zip(parts, split.shares, strict=True)
        if share and (lacks := [name for name in types if name not in part.by_type])
    ]


def export_split(study: Study, folder: Path, split: Split) -> list[Part]:
    parts = split_labels(study, split)
    with new_folder(folder) as draft:
        for part in parts:
            (draft / part.name).mkdir()
            write_set(study, part.labels, draft / part.name, "csv")
        shares = ", ".join(f"{each:g}" for each in split.shares)
        lines = [f"Split by {split.by}, in shares of {shares}, with seed {split.seed}."]
        lines += [part.summary() for part in parts]
        (draft / "split.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return parts
