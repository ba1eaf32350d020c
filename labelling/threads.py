"""Sharing Python's lock between threads."""

import sys
import threading
from collections.abc import Iterator
from importlib import import_module

SECONDS_TO_WAIT_FOR_PYTHON = 0.00005
"""A thread that comes back from SQLite, numpy or Qt waits this long for the lock, at each row or call."""


def import_meanwhile(*names: str) -> None:
    """Load modules, in this order, while the caller does work that leaves the lock free."""
    if missing := [name for name in names if name not in sys.modules]:
        threading.Thread(target=lambda: [import_module(name) for name in missing]).start()


def drain[Item](items: list[Item]) -> Iterator[Item]:
    """Empty the list, in order. Freeing a long one all at once keeps the lock, and holds up a window."""
    items.reverse()
    while items:
        yield items.pop()
