"""How much each moment of reviewed time stands for: one over its chance of being chosen."""

from dataclasses import dataclass

import numpy as np

from labelling.errors import Refusal
from labelling.spans import Spans, Times
from metrics.scoring.arrays import Scores, spread


@dataclass(frozen=True)
class Weights:
    """From each of these rising places, that weight holds until the next. The lightest is 1."""

    starts: Times
    values: Scores

    def at(self, places: Times) -> Scores:
        return self.values[np.searchsorted(self.starts, places, "right") - 1]

    def cut(self, reviewed: Spans) -> tuple[Times, Times]:
        """The starts and ends of the spans, cut wherever the weight may change."""
        first = np.searchsorted(self.starts, reviewed.starts, "right") - 1
        span, step = spread(first, np.searchsorted(self.starts, reviewed.ends))
        stops = np.append(self.starts[1:], np.iinfo(np.int64).max)
        starts = np.maximum(reviewed.starts[span], self.starts[step])
        return starts, np.minimum(reviewed.ends[span], stops[step])


def weigh(starts: Times, ends: Times, weights: Scores) -> Weights | None:
    """For one type's rows of reviewed time. None if they all weigh the same, or none has a weight."""
    if np.isnan(weights).all():
        return None
    if not (np.isfinite(weights) & (weights > 0)).all():
        raise Refusal("Some reviewed time has a weight, so every row needs one, and it must be above 0.")
    distinct = np.unique(weights[ends > starts])
    if len(distinct) < 2:
        return None
    parts = [Spans.from_arrays(starts[weights == each], ends[weights == each]) for each in distinct]
    if sum(each.length for each in parts) > Spans.from_arrays(starts, ends).length:
        raise Refusal("Rows of reviewed time overlap and differ in weight. Give each moment one weight.")
    opens = np.concatenate([each.starts for each in parts])
    order = np.argsort(opens)
    return Weights(opens[order], np.repeat(distinct / distinct[0], [len(each) for each in parts])[order])
