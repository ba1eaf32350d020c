"""The random check. Shown is not seen, so a share of the time that was cleared fast is played again."""

import secrets

import numpy as np

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.reviews.anchors import anchored_rows, spans_on_timeline
from labelling.spans import Spans
from labelling.study import Edit, Study, new_id

ORDINARY_SPEED = 8
"""Time that was cleared any faster, or by trails, is subject to the check."""

_BLOCK = 20 * SECOND
_ONE_BLOCK_IN = 20


class Recheck:
    """The draw comes after the first pass, so nobody can know it then. It is stored, and made only once."""

    def __init__(self, study: Study, review: str, reel: Reel) -> None:
        self._study, self._review, self._reel = study, review, reel
        self.load()

    def load(self) -> None:
        rows = spans_on_timeline(self._study, "rechecks", self._review)
        self.drawn_from = Spans((row["since"], row["until"]) for row in rows)
        self.chosen = Spans((row["since"], row["until"]) for row in rows if row["chosen"])

    def draw(self, edit: Edit, pool: Spans) -> None:
        sample = sample_of(pool, secrets.randbelow(_BLOCK * _ONE_BLOCK_IN))
        for spans, chosen in ((sample, True), (pool - sample, False)):
            rows = anchored_rows(self._reel, spans, review=self._review, chosen=chosen)
            edit.put("rechecks", *({"id": new_id(), **row} for row in rows))


def sample_of(pool: Spans, offset: int) -> Spans:
    """Evenly spaced blocks of the pool, laid end to end. Over all offsets, each moment is as likely."""
    reached = np.cumsum(pool.ends - pool.starts)
    firsts = np.arange(offset - _BLOCK, pool.length, _BLOCK * _ONE_BLOCK_IN)
    edges = np.clip([firsts, firsts + _BLOCK], 0, pool.length)
    holders = np.minimum(reached.searchsorted(edges), len(pool) - 1)
    return Spans.from_arrays(*(pool.ends[holders] - (reached[holders] - edges))) & pool
