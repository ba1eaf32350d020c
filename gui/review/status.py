"""The line under the picture: the latest message or the keys that matter now, and how much is watched."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from gui.player.player import Player
from gui.review.keys import Bindings
from gui.review.lanes import frozen_time
from gui.review.scanning import Scanning
from gui.review.sweep import Sweep
from gui.widgets import row, set_role, text
from labelling.clocks import show_duration
from labelling.names import listed
from labelling.reviews.recheck import ORDINARY_SPEED
from labelling.reviews.review import Review

_MESSAGE_MILLISECONDS = 6000


class StatusLine(QFrame):
    def __init__(self, bindings: Bindings, player: Player, scanning: Scanning, sweep: Sweep) -> None:
        super().__init__()
        self._key, self._player, self._scanning, self._sweep = bindings.hint, player, scanning, sweep
        self.message, self.progress = text(), text()
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self.setLayout(row(self.message, self.progress, grow=self.message, spacing=16))
        self.setContentsMargins(14, 7, 14, 7)

    def say(self, words: str, role: str = "") -> None:
        self._show(words, role)
        self._expiry.start()

    def forget(self) -> None:
        self._expiry.stop()

    def _show(self, words: str, role: str) -> None:
        self.message.setText(words)
        set_role(self.message, role)

    def show_progress(self, review: Review) -> None:
        self._review = review
        whole, self._left, self._due = (
            review.to_watch().length,
            review.unwatched().length,
            review.to_recheck(),
        )
        share = f"{(whole - self._left) * 100 // max(whole, 1)}% watched"
        if self._due:
            words, role = f"Random check · {show_duration(self._due.length)} to go", "warn"
        elif self._sweep.active:
            words, role = f"{show_duration(review.to_sweep().length)} to clear", "muted"
        elif self._left:
            words, role = f"{share} · {show_duration(self._left)} to go", "muted"
        else:
            words, role = "All watched", "good"
        self.progress.setText(words)
        set_role(self.progress, role)

    def show_state(self) -> None:
        if warning := self._why_no_credit():
            self._show(warning, "warn")
        elif not self._expiry.isActive():
            self._show(*self._advice())

    def _why_no_credit(self) -> str | None:
        player, types = self._player, self._review.standard.types
        if player.speed and player.zoomed:
            return "Zoomed in: this does not count as watched."
        if self._scanning.slowed:
            return None
        if too_fast := [each.name for each in types if abs(player.speed) > each.top_speed]:
            which = "" if len(too_fast) == len(types) else f" for {listed(too_fast, 3)}"
            return f"Skimming: too fast to count as watched{which}."
        if self._due and abs(player.speed) > ORDINARY_SPEED:
            return f"Too fast for the random check, which counts at up to {ORDINARY_SPEED}×."
        return None

    def _advice(self) -> tuple[str, str]:
        key, review, survey, time = self._key, self._review, self._scanning.survey, self._player.time
        if self._sweep.active:
            return "     ·     ".join(self._sweep.hints()), "muted"
        if self._scanning.slowed:
            return f"Slowed while something moves. {key('pace')} turns this off.", "muted"
        if review.signed:
            return f"Signed off. Press {key('reopen')} to reopen it.", "good"
        if not self._left and not review.open_labels():
            return f"Press {key('sign_off')} to sign off and open the next task.", ""
        for looks, spans in (("black", survey.black), ("frozen", frozen_time(review, survey))):
            if time in spans and time not in review.marked_unviewable:
                return (
                    f"The picture looks {looks} here. If so, mark it unviewable with {key('unviewable')}.",
                    "",
                )
        if self._due:
            return (
                f"Press {key('first_unwatched')}, then play. It goes from one checked stretch to the next.",
                "",
            )
        hints = (
            f"{key('toggle')}  play",
            f"{key('slower')} {key('faster')}  speed",
            f"{key('mark_1')}  start or end an event",
            f"{key('trails')}  trails",
            f"{key('sign_off')}  sign off",
            f"{key('help')}  all keys",
        )
        return "     ·     ".join(hints), "muted"
