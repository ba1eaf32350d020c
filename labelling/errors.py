"""The one kind of error that users are meant to read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Something that cannot be done as asked. The message names the cause and the fix.

    Commands print it without a traceback and windows show it as plain text. Any other exception is a bug.
    """


class Cancelled(Exception):
    """Raised by a `Progress` callback to stop long work, which then leaves nothing half done."""


Progress = Callable[[int, int], None]
"""Told how many steps of how many are done."""


def ignore_progress(done: int, total: int) -> None:
    """The default for callers that show no progress."""


@contextmanager
def as_refusal() -> Iterator[None]:
    """A missing file or a full disk is the user's to mend, so it gets a message and not a traceback."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise refusal_of(error) from error


def refusal_of(error: OSError) -> Refusal:
    place = f"{error.filename}: " if error.filename else ""
    return Refusal(f"{place}{error.strerror or error}.")
