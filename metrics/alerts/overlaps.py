"""One list of alerts from exports that overlap, or that cut an alert in two between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from labelling.clocks import SECOND
from labelling.names import name_key

# One format may round what another gives in full.
_SAME_TIME = SECOND // 1000
_SAME_SCORE = 0.00501


@dataclass(frozen=True)
class Edges:
    """How an export treats alerts that run over its beginning or its end."""

    has_ends: bool = False
    """Whether it gives ends, so that an alert without one may still have been open."""
    gap: int = 0
    """How far apart its rule lets two messages of one alert be."""
    has_stops: bool = False
    """Whether an end comes from a stop message, after which nothing continues the alert."""
    opening_stops: Sequence[tuple[str, str, int]] = ()
    ids: Sequence[tuple[int, str]] = ()
    """The position and the id of each alert near an edge."""
    since: int | None = None
    until: int | None = None


def once_each(alerts: pd.DataFrame, source: NDArray[np.int64], edges: Sequence[Edges]) -> pd.DataFrame:
    """`source` is each alert's position in `edges`. Alerts of one export never merge with each other."""
    merger = _Merger(alerts, source, edges)
    merger.drop_copies()
    for number in range(len(edges)):
        merger.apply_stops(number)
        merger.rejoin(number)
    return alerts.assign(end=merger.end, score=merger.score)[merger.kept].reset_index(drop=True)


class _Merger:
    def __init__(self, alerts: pd.DataFrame, source: NDArray[np.int64], edges: Sequence[Edges]) -> None:
        self.alerts, self.source, self.edges = alerts, source, edges
        self.names = self._names(alerts["camera"].cat.codes.to_numpy(), alerts["type"].cat.codes.to_numpy())
        self.start = alerts["start"].to_numpy()
        self.end, self.score = alerts["end"].to_numpy(copy=True), alerts["score"].to_numpy(copy=True)
        self.kept = np.ones(len(alerts), dtype=bool)
        self.copied = np.zeros(len(alerts), dtype=bool)
        self.order = np.lexsort((self.start, self.names))
        self.sorted_names = self.names[self.order]
        self.first, last = np.full(len(edges), np.iinfo(np.int64).max), np.zeros(len(edges), np.int64)
        np.minimum.at(self.first, source, self.start)
        np.maximum.at(last, source, self.end)
        offsets = np.searchsorted(source, np.arange(len(edges))).tolist()
        self.ids = {offsets[n] + at: name for n, each in enumerate(edges) for at, name in each.ids}
        gap = np.array([each.gap for each in edges])[source]
        until = np.array([each.until or -1 for each in edges])[source]
        self.at_the_end = self.end + gap >= last[source]
        is_open = (self.end == self.start) & np.array([each.has_ends for each in edges])[source]
        self.unfinished = is_open | (self.at_the_end & (gap > 0)) | (self.end == until)

    def _names(self, cameras: NDArray[np.integer], types: NDArray[np.integer] | int) -> NDArray[np.int64]:
        return cameras.astype(np.int64) * len(self.alerts["type"].cat.categories) + types

    def drop_copies(self) -> None:
        """Among alerts of one camera, type and start."""
        order = self.order
        begins = np.r_[True, (np.diff(self.sorted_names) != 0) | (np.diff(self.start[order]) >= _SAME_TIME)]
        at, cluster = np.flatnonzero(begins), np.cumsum(begins) - 1

        def spread(values: np.ndarray) -> np.ndarray:
            return np.asarray(np.fmax.reduceat(values[order], at) - np.fmin.reduceat(values[order], at))

        shared = spread(self.source) > 0
        if not shared.any():
            return
        alike = (spread(self.end) < _SAME_TIME) & ~(spread(self.score) > _SAME_SCORE)
        # Nearly all are plain copies. Of those, as many stay as the fullest export has.
        plain = (shared & alike)[cluster]
        copies = pd.DataFrame({"cluster": cluster[plain], "source": self.source[order[plain]]}, order[plain])
        copies["twin"] = copies.groupby(["cluster", "source"], sort=False).cumcount()
        copies["rank"] = copies["source"] + len(self.edges) * ~np.isnan(self.score[order[plain]])
        copies = copies.sort_values("rank", kind="stable")
        self.kept[copies.index[copies.duplicated(["cluster", "twin"], keep="last")]] = False
        self.copied[copies.index[copies.duplicated(["cluster", "twin"], keep=False)]] = True
        bounds = np.r_[at, len(order)]
        for number in np.flatnonzero(shared & ~alike).tolist():
            self._pair_off(sorted(order[bounds[number] : bounds[number + 1]].tolist()))

    def _pair_off(self, members: list[int]) -> None:
        """Equal alerts first. Then an alert that was unfinished gives way to its fuller self."""
        sources = {each: {int(self.source[each])} for each in members}
        for same in (self._equal, self._grew_into):
            for one in list(sources):
                others = (each for each in reversed(sources) if sources[one].isdisjoint(sources[each]))
                if (other := next((each for each in others if same(one, each)), None)) is not None:
                    sources[other] |= sources.pop(one)
                    self.score[other] = np.fmax(self.score[one], self.score[other])
                    self.kept[one], self.copied[other] = False, True

    def _equal(self, one: int, other: int) -> bool:
        scores_differ = abs(self.score[one] - self.score[other]) > _SAME_SCORE
        return bool(abs(self.end[one] - self.end[other]) < _SAME_TIME and not scores_differ)

    def _grew_into(self, one: int, other: int) -> bool:
        if self.end[one] > self.end[other]:
            return False
        # A format that has no ends gives the same alert, if with the same score.
        same_score = not abs(self.score[one] - self.score[other]) > _SAME_SCORE
        return bool(self.unfinished[one] or (self.end[one] == self.start[one] and same_score))

    def rejoin(self, number: int) -> None:
        """Add what an export begins with to the alert that another export has the beginning of."""
        edges = self.edges[number]
        leading = (self.source == number) & (self.start - edges.gap <= self.first[number])
        continued: set[int] = set()
        for tail in np.flatnonzero(leading & self.kept & ~self.copied).tolist():
            start = self.start[tail]
            earlier = self._before(self.names[tail], start)
            reaches = self.end[earlier] + edges.gap >= start
            if not edges.gap and start != edges.since:
                lasted = self.end[earlier] > self.start[earlier]
                reaches = (self.end[earlier] == start) & lasted & self.at_the_end[earlier]
            if edges.has_stops:
                reaches &= (self.end[earlier] == self.start[earlier]) | (self.end[earlier] > start)
            name = self.ids.get(tail)
            others = earlier[reaches & (self.source[earlier] != number)].tolist()
            heads = [each for each in others if name is None or self.ids.get(each, name) == name]
            if (head := next((each for each in reversed(heads) if each not in continued), None)) is not None:
                continued.add(head)
                self.end[head] = max(self.end[head], self.end[tail])
                self.score[head] = np.fmax(self.score[head], self.score[tail])
                self.at_the_end[head] |= self.at_the_end[tail]
                self.kept[tail] = False

    def apply_stops(self, number: int) -> None:
        """End the alerts that another export left open."""
        codes = [
            {name_key(name): code for code, name in enumerate(self.alerts[kind].cat.categories)}
            for kind in ("camera", "type")
        ]
        for camera, type_name, time in self.edges[number].opening_stops:
            if name_key(camera) in codes[0] and name_key(type_name) in codes[1]:
                names = self._names(np.array(codes[0][name_key(camera)]), codes[1][name_key(type_name)])
                for head in self._before(int(names), time)[-1:]:
                    if self.end[head] == self.start[head] and self.source[head] != number:
                        self.end[head] = time

    def _before(self, names: int, time: int) -> NDArray[np.intp]:
        """The alerts of one camera and type that start earlier, in order."""
        same = self.order[slice(*np.searchsorted(self.sorted_names, [names, names + 1]))]
        return same[(self.start[same] < time) & self.kept[same]]
