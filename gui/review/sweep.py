"""Clearing a task by trail sheets."""

import time
from collections.abc import Callable
from functools import partial
from zoneinfo import ZoneInfo

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSizePolicy

from gui.player.player import Player
from gui.review.keys import Bindings
from gui.review.scanning import Scanning
from gui.review.sheet import Sheet
from gui.widgets import column, frame, row, text
from labelling.clocks import SECOND, show_duration
from labelling.errors import Refusal
from labelling.names import listed
from labelling.reviews.review import Review
from labelling.scan.trails import FOLDING_PROCESSES, Deck
from labelling.scan.workers import Workers

_SHORTEST_LOOK_SECONDS = 0.5
_KEY_REST_SECONDS = 0.15
"""X11 repeats a held key as a release and a press, and Qt does not always see through that."""
_RUN_UP = SECOND
_LEAVE_FOR = ("help", "sign_off", "reopen", "previous_task", "next_task", "first_unwatched")
_STAY_FOR = ("timeline_in", "timeline_out")


class Sweep(QObject):
    changed = Signal()
    """The sheets have been entered or left, or another is on screen."""
    said = Signal(str, str)

    def __init__(self, player: Player, scanning: Scanning, bindings: Bindings, zone: ZoneInfo) -> None:
        super().__init__()
        self._player, self._scanning, self._key = player, scanning, bindings.hint
        self.sheet = Sheet(zone, lambda number: bindings.hint(f"mark_{number}"))
        self._title, self._worth = text("", "heading"), text("", "muted")
        self._worth.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        header = row(self._title, self._worth, spacing=14, grow=self._worth)
        header.setContentsMargins(14, 7, 14, 7)
        self.page = frame(column(header, self.sheet, spacing=0, grow=self.sheet))
        self.active = False
        self._workers = Workers(FOLDING_PROCESSES, urgent=True)
        self._deck = Deck(self._workers)
        self._used = False
        self._key_touched = 0.0
        self.sheet.clicked.connect(self._play)
        scanning.surveyed.connect(self._deal)

    @property
    def span(self) -> tuple[int, int] | None:
        """That of the sheet on screen."""
        strips = [trail.strip for trail in self.sheet.trails if self.active]
        return (min(each.start for each in strips), max(each.end for each in strips)) if strips else None

    def open(self, review: Review) -> None:
        self._review = review
        self._title.setText(f"Trails of {review.task.blind_name}")
        self._worth.setText(self._what_it_earns())
        self.leave()
        self._start_again()

    def close(self) -> None:
        self._workers.shutdown()

    def enter(self) -> None:
        if self._review.signed:
            raise Refusal(f"This task is signed off. Press {self._key('reopen')} to reopen it.")
        self._player.pause()
        self.active = self._used = True
        if self._spent:
            self._start_again()
        self._deal()
        self._turn()
        self.changed.emit()

    def leave(self) -> None:
        if self.active:
            self.active = False
            self.changed.emit()

    def command_for(self, action: str, usual: Callable[[], object]) -> Callable[[], object]:
        """What a key does while a sheet is on screen."""
        if action in _LEAVE_FOR:
            self.leave()
        own: dict[str, Callable[[], object]] = {
            "toggle": self._clear,
            "trails": self.leave,
            "highlight": self.sheet.toggle_highlight,
            "brighten": self.sheet.cycle_brightness,
        }
        for number, trail in enumerate(self.sheet.trails, 1):
            own[f"mark_{number}"] = partial(self._play, trail.strip.start)
        return own.get(action, usual if action in _LEAVE_FOR + _STAY_FOR else self._refuse)

    def refuse_highlight(self) -> None:
        raise Refusal(f"The highlight is for trail sheets. Press {self._key('trails')} to see them.")

    def hints(self) -> list[str]:
        key = self._key
        back = f"{key('trails')}  back to the footage"
        if not self.sheet.trails:
            return [back]
        return [
            "Click a figure, or press its number, to play it",
            f"{key('toggle')}  clear",
            f"{key('highlight')}  highlight",
            back,
        ]

    def _what_it_earns(self) -> str:
        types = self._review.standard.types
        allowed = [each.name for each in types if each.counts_in_trails]
        if len(allowed) == len(types):
            return "A cleared sheet counts as watched."
        if allowed:
            rest = listed((each.name for each in types if not each.counts_in_trails), 3)
            return f"A cleared sheet counts for {listed(allowed, 3)}. Play the footage for {rest}."
        return "A guide only: this standard does not let trails count as watched."

    def note_key(self) -> None:
        self._key_touched = time.monotonic()

    def tick(self) -> None:
        if self.active and not self.sheet.trails:
            self._turn()

    def _refuse(self) -> None:
        raise Refusal(f"Click a figure, or press {self._key('trails')} to go back to the footage.")

    def _start_again(self) -> None:
        self._deck.abandon()
        self._deck, self._spent = Deck(self._workers), False
        self.sheet.show_trails([])

    def _deal(self) -> None:
        """Where trails are likely to be wanted, the first sheets are folded before they are."""
        review = self._review
        if not review.signed and (self._used or any(each.trails for each in review.standard.types)):
            wanted = review.to_sweep()
            self._deck.deal(self._scanning.survey, wanted)
            self._deck.fold_ahead(wanted)

    def _turn(self) -> None:
        if self.sheet.trails:
            return
        trails = self._deck.next_sheet(self._review.to_sweep())
        if trails:
            self.sheet.show_trails(trails)
        elif trails is None or self._scanning.busy:
            self.sheet.show_trails([], "Folding trails…" if trails is None else "Scanning the footage…")
            return
        else:
            self._spent, self.active = True, False
            left = self._review.unwatched().length
            self.said.emit(
                f"No more sheets. {show_duration(left)} is left: press {self._key('first_unwatched')}."
                if left
                else f"That was the last sheet. Press {self._key('sign_off')} to sign off.",
                "" if left else "good",
            )
        self.changed.emit()

    def _clear(self) -> None:
        sheet, review = self.sheet, self._review
        now, touched = time.monotonic(), self._key_touched
        self.note_key()
        if now - touched < _KEY_REST_SECONDS or sheet.seen_since is None or not sheet.in_sight():
            return
        if now - sheet.seen_since < _SHORTEST_LOOK_SECONDS:
            raise Refusal("That was too quick to have looked. This sheet has not been cleared.")
        for trail in sheet.trails:
            if not trail.crowded:
                review.watched.credit_trail(trail.strip.start, trail.strip.end, trail.strip.gap)
        sheet.show_trails([])
        self._turn()
        self.changed.emit()
        review.save_progress()

    def _play(self, moment: int) -> None:
        self.leave()
        self._player.seek(max(moment - _RUN_UP, self._run_starts(moment)))
        self._player.play()
        self.said.emit(f"Press {self._key('trails')} to go back to the sheet.", "")

    def _run_starts(self, moment: int) -> int:
        return int(self._review.reel.recorded.crop(moment - _RUN_UP, moment + 1).starts.max(initial=0))
