"""The line under the picture: the latest message or the keys that matter now, and how much is watched."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from gui.review.keys import Bindings
from gui.widgets import row, set_role, text
from labelling.clocks import show_duration
from labelling.names import listed
from labelling.reviews.review import Review

_MESSAGE_MILLISECONDS = 6000


class StatusLine(QFrame):
    def __init__(self, bindings: Bindings) -> None:
        super().__init__()
        self._bindings = bindings
        self.message, self.progress = text(), text()
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self.setLayout(row(self.message, self.progress, grow=self.message, spacing=16))
        self.setContentsMargins(14, 7, 14, 7)

    def say(self, words: str, role: str = "") -> None:
        self._show(words, role)
        self._expiry.start()

    def _show(self, words: str, role: str) -> None:
        self.message.setText(words)
        set_role(self.message, role)

    def show_state(self, review: Review, speed: float, zoomed: bool) -> None:
        key = self._bindings.hint
        whole, left = review.to_watch().length, review.unwatched().length
        share = f"{(whole - left) * 100 // max(whole, 1)}% watched"
        self.progress.setText(f"{share} · {show_duration(left)} to go" if left else "All watched")
        set_role(self.progress, "muted" if left else "good")

        too_fast = [each.name for each in review.standard.types if abs(speed) > each.top_speed]
        if speed and zoomed:
            self._show("Zoomed in: this does not count as watched.", "warn")
        elif too_fast:
            which = "" if len(too_fast) == len(review.standard.types) else f" for {listed(too_fast, 3)}"
            self._show(f"Skimming: too fast to count as watched{which}.", "warn")
        elif self._expiry.isActive():
            return
        elif review.signed:
            self._show(f"Signed off. Press {key('reopen')} to reopen it.", "good")
        elif not left and not review.open_labels():
            self._show(f"Press {key('sign_off')} to sign off and open the next task.", "")
        else:
            hints = (
                f"{key('toggle')}  play",
                f"{key('slower')} {key('faster')}  speed",
                f"{key('frame_back')} {key('frame_on')}  frame",
                f"{key('mark_1')}  start or end an event",
                f"{key('sign_off')}  sign off",
                f"{key('help')}  all keys",
            )
            self._show("     ·     ".join(hints), "muted")
