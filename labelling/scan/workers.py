"""Processes for heavy work, which would starve playback if it ran in a thread."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

_NICENESS = {True: 12, False: 19}
_PRIORITY_CLASS = {True: 0x4000, False: 0x40}
"""Windows calls them "below normal" and "idle"."""
_between_jobs = threading.Lock()
"""A worker holds it while it may be sending a result. If it ended then, the pool would wait for ever."""


class Workers(Executor):
    """They start with the first job. They end at once on `shutdown`, or however this process ends.

    They all yield to the window. Those that are `urgent`, as someone is waiting for them, go before the rest.
    """

    def __init__(self, count: int, *, urgent: bool) -> None:
        self._count, self._urgent = count, urgent
        self._pool: ProcessPoolExecutor | None = None

    def submit[Result](self, work: Callable[..., Result], /, *arguments: Any, **named: Any) -> Future[Result]:
        if self._pool:
            with suppress(BrokenExecutor):  # One file that crashes the decoder must not stop the rest.
                return self._pool.submit(_do, partial(work, *arguments, **named))
        self.shutdown()
        context = multiprocessing.get_context("spawn")
        theirs, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._count, context, _settle_in, (theirs, self._urgent))
        return self._pool.submit(_do, partial(work, *arguments, **named))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(wait, cancel_futures=cancel_futures)
            self._pool = None


def _do[Result](work: Callable[[], Result]) -> Result:
    _between_jobs.release()
    try:
        return work()
    finally:
        _between_jobs.acquire()


def _settle_in(lifeline: Connection, urgent: bool) -> None:
    def end_with_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        parent = multiprocessing.parent_process()
        while parent and parent.is_alive() and not _between_jobs.acquire(timeout=0.05):
            pass
        os._exit(0)

    _between_jobs.acquire()
    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), _PRIORITY_CLASS[urgent])
    else:
        os.nice(_NICENESS[urgent])
    if sys.platform == "linux" and not urgent:
        # However nice, a thread finishes its turn on a core before the window gets it. An idle one does not.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
