"""The one kind of error that users are meant to read."""

from collections.abc import Callable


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
