"""What the benchmarks share. Each module here that has a `BENCHMARKS` dict of name to function is found."""

import time
from dataclasses import dataclass, field

from labelling.folders import cache_folder


@dataclass(frozen=True)
class Measured:
    ours: float
    peer: float
    peer_name: str
    unit: str
    more_is_better: bool = False
    cases: dict = field(default_factory=dict)
    """Where there are several inputs, each one's `Measured`."""

    @property
    def ratio(self):
        """Above 1 where we are ahead."""
        return self.ours / self.peer if self.more_is_better else self.peer / self.ours

    def to_json(self):
        figures = {name: getattr(self, name) for name in ("ours", "peer", "peer_name", "unit", "ratio")}
        return figures | ({"cases": {k: v.to_json() for k, v in self.cases.items()}} if self.cases else {})


def worst_of(cases):
    """A benchmark's headline is the input on which we do worst."""
    worst = min(cases.values(), key=lambda each: each.ratio)
    return Measured(worst.ours, worst.peer, worst.peer_name, worst.unit, worst.more_is_better, cases)


def seconds(work, repeats=3):
    """The best of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def inputs_folder():
    """Generated inputs and peers' environments are kept between runs."""
    folder = cache_folder() / "benchmarks"
    folder.mkdir(exist_ok=True)
    return folder
