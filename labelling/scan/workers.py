"""Processes for heavy work, which would starve playback if it ran in a thread."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

Result = TypeVar("Result")

_NICENESS = 10
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


class Workers(Executor):
    """They start with the first job. They end at once on `shutdown`, or however this process ends."""

    def __init__(self, count: int, *, low_priority: bool) -> None:
        self._count, self._low_priority = count, low_priority
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **named: Any) -> Future[Result]:
        if self._pool:
            with suppress(BrokenExecutor):  # One file that crashes the decoder must not stop the rest.
                return self._pool.submit(work, *arguments, **named)
        self.shutdown()
        context = multiprocessing.get_context("spawn")
        theirs, self._lifeline = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(self._count, context, _settle_in, (theirs, self._low_priority))
        return self._pool.submit(work, *arguments, **named)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(wait, cancel_futures=cancel_futures)
            self._pool = None


def _settle_in(lifeline: Connection, low_priority: bool) -> None:
    def end_with_parent() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    if not low_priority:
        return
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(_NICENESS)
