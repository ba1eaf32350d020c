"""Running the scan, on this computer or on a cluster, without overfilling the cache."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from labelling.clocks import show_duration
from labelling.errors import Progress, Refusal
from labelling.footage.reel import Recording
from labelling.names import counted
from labelling.scan.cache import GIGABYTE, cache_limit, trim_cache
from labelling.scan.plan import Wanted, count_pieces, pieces_of_study
from labelling.scan.previews import claim, piece_span, store
from labelling.scan.scanner import scan_piece
from labelling.scan.workers import Workers
from labelling.study import Study

PROCESSES = max((os.cpu_count() or 1) // 4, 1)
"""Each decodes on several threads."""

_SHARE_OF_CACHE = 0.8
"""One scan stops there, so it never pushes out its own first pieces. The rest is room for indexes."""
_TRIMS_TO_FILL_CACHE = 100
_SECONDS_BETWEEN_STEPS = 0.1


@dataclass
class Outcome:
    pieces: int = 0
    """How many have been dealt with, in any way."""
    made: int = 0
    found: int = 0
    """Footage time: scanned now, and in the cache already."""
    size: int = 0
    full: bool = False
    problems: dict[Recording, str] = field(default_factory=dict)

    def summary(self) -> str:
        words = [f"Scanned {show_duration(self.made)} of footage."] if self.made or not self.found else []
        if self.found:
            words.append(f"{show_duration(self.found)} had been scanned already.")
        if self.problems:
            words.append(f"{counted(len(self.problems), 'recording')} could not be read.")
        if self.full:
            words.append(
                f"The cache of {cache_limit() / GIGABYTE:g} GB holds no more, "
                "so the rest will be scanned as it is reviewed."
            )
        return " ".join(words)


def scan_study(study: Study, progress: Progress, scheduler: str | None = None) -> Outcome:
    """All of its footage, open tasks first. `scheduler` is the address of a Dask cluster to do the work."""
    pieces, total = pieces_of_study(study), count_pieces(study)

    def step(outcome: Outcome) -> None:
        progress(outcome.pieces, total)

    if scheduler:
        with _cluster(scheduler) as (executor, width):
            return scan_pieces(pieces, executor, width, step)
    with Workers(PROCESSES, urgent=False) as workers:
        return scan_pieces(pieces, workers, PROCESSES, step)


def scan_pieces(
    pieces: Iterable[Wanted], executor: Executor, width: int, step: Callable[[Outcome], object]
) -> Outcome:
    """Scan those that the cache lacks, `width` at a time. `step` is called often, and may raise to stop."""
    outcome, limit, untrimmed = Outcome(), cache_limit(), 0
    began = time.time() - 2  # Some disks keep times only to two seconds.
    running: dict[Future[dict[str, bytes]], Wanted] = {}
    seen: set[Wanted] = set()

    def wait_for_fewer_than(count: int) -> None:
        nonlocal untrimmed
        while len(running) >= count:
            for future in wait(running, _SECONDS_BETWEEN_STEPS, FIRST_COMPLETED).done:
                untrimmed += _keep(future, *running.pop(future), outcome)
            if untrimmed > limit / _TRIMS_TO_FILL_CACHE:
                untrimmed = 0
                trim_cache(limit, began)
            step(outcome)

    try:
        for piece in pieces:
            if piece in seen:
                continue
            seen.add(piece)
            if outcome.size >= limit * _SHARE_OF_CACHE:
                outcome.full = True
                break
            if size := claim(*piece):
                outcome.size += size
                outcome.found += _length(*piece)
            elif piece[0] not in outcome.problems:
                running[executor.submit(scan_piece, *piece)] = piece
                wait_for_fewer_than(width)
                continue
            outcome.pieces += 1
            step(outcome)
        wait_for_fewer_than(1)
    finally:
        if untrimmed:
            trim_cache(limit, began)
    return outcome


def _keep(future: Future[dict[str, bytes]], recording: Recording, number: int, outcome: Outcome) -> int:
    """Store a finished piece, and give its size."""
    outcome.pieces += 1
    try:
        files = future.result()
    except (Refusal, BrokenExecutor) as error:
        crashed = f"The scan of {recording.path} stopped unexpectedly."
        outcome.problems[recording] = str(error) if isinstance(error, Refusal) else crashed
        return 0
    store(recording, files)
    size = sum(map(len, files.values()))
    outcome.size += size
    outcome.made += _length(recording, number)
    return size


def _length(recording: Recording, number: int) -> int:
    start, end = piece_span(recording, number)
    return end - start


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Its executor, and how many pieces keep it busy."""
    try:
        from distributed import Client
    except ImportError as error:
        raise Refusal(
            "Scanning on a cluster needs Dask. Install Truthreel with its extra: truthreel[cluster]."
        ) from error
    dask: Any = Client
    try:
        client = dask(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise Refusal(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise Refusal(f"The Dask scheduler at {address} has no workers.")
        yield client.get_executor(pure=False), 2 * threads
