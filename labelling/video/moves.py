"""Key presses that wait for the decoder, kept in the order in which they were made."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from labelling.video.shown import Frame


@dataclass(frozen=True)
class Seek:
    time: int


@dataclass(frozen=True)
class Jump:
    """A seek from wherever the moves before it land."""

    delta: int


@dataclass(frozen=True)
class Step:
    frames: int


Move = Seek | Jump | Step | Callable[[Frame], None]


class Moves:
    """A seek replaces the moves before it, back to the last callback, which must still get its frame."""

    def __init__(self) -> None:
        self._queue: deque[Move] = deque()
        self._later: deque[Move] = deque()

    def __bool__(self) -> bool:
        return bool(self._queue)

    def add(self, move: Move) -> None:
        while isinstance(move, Seek) and self._queue and not callable(self._queue[-1]):
            self._queue.pop()
        self._queue.append(move)

    def clear(self) -> None:
        self._queue.clear()
        self._later.clear()

    def first(self) -> Move | None:
        return self._queue[0] if self._queue else None

    def replace_first(self, move: Move) -> None:
        self._queue[0] = move

    def put_first(self, move: Move) -> None:
        self._queue.appendleft(move)

    def done(self) -> None:
        self._queue.popleft()

    def call_first(self, callback: Callable[[Frame], None], frame: Frame) -> None:
        """Whatever the callback asks for belongs to its key press, and so goes before the later ones."""
        self.done()
        self._later, self._queue = self._queue, deque()
        try:
            callback(frame)
        finally:
            self._queue += self._later
            self._later = deque()

    def destination(self, place: int) -> int | None:
        """Where the moves lead from `place`, if that can be told before they are made."""
        last = self._queue[-1] if self._queue else Seek(place)
        return last.time if isinstance(last, Seek) else None

    def ends_with(self, move: Move) -> bool:
        return bool(self._queue) and self._queue[-1] is move

    def seeking(self) -> bool:
        return any(isinstance(move, Seek) for move in self._queue)
