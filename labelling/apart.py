"""Doing one piece of work in a process of its own.

Some libraries keep Python's lock for a good part of a second, which would freeze a window even from a thread.
"""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from traceback import format_exc
from typing import Any

from labelling.errors import Cancelled, Progress, Refusal, as_refusal


def run_apart[Result](work: Callable[[Progress], Result], progress: Progress) -> Result:
    """`work` and its result must pickle. If `progress` raises, the work is cancelled and can clear up."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, theirs))
    with closing(theirs):
        process.start()
    try:
        with closing(ours):
            while True:
                kind, content = ours.recv()
                if kind != "step":
                    break
                progress(*content)
                ours.send("go on")
    except EOFError:
        raise Refusal("The work stopped unexpectedly. The computer may have run out of memory.") from None
    finally:
        process.join()
    if kind == "error":
        raise content
    result: Result = content
    return result


def _serve(work: Callable[[Progress], Any], parent: Connection) -> None:
    def progress(done: int, total: int) -> None:
        try:
            parent.send(("step", (done, total)))
            parent.recv()
        except EOFError, OSError:
            raise Cancelled from None

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to answer.
    try:
        with as_refusal():
            outcome = "result", work(progress)
    except Refusal as refusal:
        outcome = "error", Refusal(str(refusal))
    except Exception:
        outcome = "error", RuntimeError(format_exc())
    with suppress(OSError):
        parent.send(outcome)
