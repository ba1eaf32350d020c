"""Giving freed memory back to the system.

Pictures of many sizes, made on many threads, leave holes in glibc's heaps. It keeps them, so a window would
grow all day though it held no more.
"""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_RETURNS = 30


@contextmanager
def returning_free_memory() -> Iterator[None]:
    """It does nothing with another C library."""
    ended = threading.Event()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):

        def now_and_then() -> None:
            while not ended.wait(_SECONDS_BETWEEN_RETURNS):
                trim(ctypes.c_size_t(0))

        threading.Thread(target=now_and_then, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
