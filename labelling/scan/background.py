"""The scan that runs by itself behind the review window."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path

from labelling.errors import Cancelled, Refusal, as_refusal
from labelling.footage.reel import Reel
from labelling.reviews.tasks import Task
from labelling.scan.plan import pieces_of_tasks, pieces_within
from labelling.scan.runner import PROCESSES, Outcome, scan_pieces
from labelling.scan.workers import Workers
from labelling.study import Study

_SECONDS_TO_SETTLE = 1
"""A task's first pictures come first, and someone who is leafing through the queue starts nothing."""
_SECONDS_BETWEEN_PIECES = 0.02
"""Running through thousands of finished pieces must leave Python's lock to the window."""


class BackgroundScan:
    """Its thread only hands out work and stores results. Its public attributes are for polling."""

    def __init__(self, study: Path) -> None:
        self.revision = 0
        """Goes up whenever more may be in the cache."""
        self.busy = False
        self.trouble = ""
        """Why the scan has stopped short, if it has."""
        self._path = study
        self._changed, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="scan", daemon=True)
        self._thread.start()

    def want(self, task: Task, reel: Reel, position: int, later: Sequence[Task]) -> None:
        """Scan this task from `position` on, then its earlier part, then the later tasks."""
        self._wanted = task, reel, position, later
        self._changed.set()
        self.busy = True

    def close(self) -> None:
        self._closing.set()
        self._changed.set()
        self._thread.join()

    def _run(self) -> None:
        with Workers(PROCESSES, urgent=False) as workers, suppress(Cancelled):
            while self._changed.wait() and not self._closing.wait(_SECONDS_TO_SETTLE):
                self._changed.clear()
                if self._closing.is_set():
                    return
                self.busy, self.trouble, self._dealt_with = True, "", 0
                try:
                    with as_refusal():
                        self._scan(workers, *self._wanted)
                except Refusal as refusal:
                    self.trouble = str(refusal)
                self.busy = self._changed.is_set()

    def _scan(self, workers: Workers, task: Task, reel: Reel, position: int, later: Sequence[Task]) -> None:
        start, end = task.with_leads
        with Study(self._path).blindfold() as study:
            pieces = chain(
                pieces_within(reel, max(position, start), end),
                pieces_within(reel, start, end),
                pieces_of_tasks(study, later),
            )
            # When the task changes, the pieces under way are finished and kept.
            still_wanted = takewhile(lambda _: not self._changed.is_set(), pieces)
            scan_pieces(still_wanted, workers, PROCESSES, self._step)

    def _step(self, outcome: Outcome) -> None:
        if self._closing.wait(_SECONDS_BETWEEN_PIECES):
            raise Cancelled
        self.revision += outcome.pieces - self._dealt_with
        self._dealt_with = outcome.pieces
