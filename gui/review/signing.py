"""What stands between a reviewer and signing off, the random check included."""

from gui.player.player import Player
from gui.review.keys import Bindings
from gui.review.marking import Marking
from labelling.clocks import SECOND, show_duration
from labelling.errors import Refusal
from labelling.reviews.recheck import ORDINARY_SPEED

_RUN_UP = SECOND


class Signing:
    def __init__(self, marking: Marking, player: Player, bindings: Bindings) -> None:
        self._marking, self._review, self._player, self._key = marking, marking.review, player, bindings.hint
        self._warned_of_loose_labels = False
        self._checking = False

    def sign_off(self) -> None:
        review = self._review
        self._check_ready()
        left = review.unwatched().length
        review.sign_off()
        unwatched = f" The {show_duration(left)} that you did not watch will not count." if left else ""
        self._marking.said.emit(f"Signed off {review.task.blind_name}.{unwatched}", "good")

    def follow_check(self) -> None:
        """Called often. When a stretch of the random check has played, go on to the next."""
        review, player = self._review, self._player
        if not review.recheck.chosen or player.speed <= 0:
            self._checking = False
            return
        was_checking, self._checking = self._checking, player.time in review.recheck.chosen
        if was_checking and not self._checking and not review.open_labels():
            due = review.to_recheck()
            if later := due.crop(player.time, int(review.recheck.chosen.ends[-1])):
                player.seek(max(int(later.starts[0]) - _RUN_UP, player.time))
            elif not due:
                player.pause()

    def _check_ready(self) -> None:
        review, key = self._review, self._key
        if self._marking.unviewable_from is not None:
            raise Refusal(f"An unviewable stretch is still open. Press {key('unviewable')} where it clears.")
        if obstacle := review.obstacle_to_sign_off():
            somewhere = (review.unwatched() or review.to_recheck()) and not review.open_labels()
            there = f" Press {key('first_unwatched')} to go to what is left." if somewhere else ""
            raise Refusal(obstacle + there)
        if (loose := review.labels_that_would_not_count()) and not self._warned_of_loose_labels:
            self._warned_of_loose_labels = True
            self._marking.go_to(loose[0])
            raise Refusal(
                f"This label starts in unwatched time and would not count. Press {key('replay')} to watch it."
            )
        review.draw_check()
        if due := review.to_recheck():
            self._marking.go_to_unwatched()
            self._marking.changed.emit()
            raise Refusal(
                f"Random check: {show_duration(due.length)} of what you cleared fast comes back. "
                f"Play it at up to {ORDINARY_SPEED}×."
            )
