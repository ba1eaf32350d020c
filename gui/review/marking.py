"""What the labelling keys do, between the player and the review."""

from collections.abc import Callable
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from gui.player.player import Player
from gui.review.keys import Bindings
from labelling.clocks import SECOND, show_duration
from labelling.errors import Refusal
from labelling.names import counted
from labelling.reviews.labels import Label
from labelling.reviews.review import Review
from labelling.spans import Spans
from labelling.standard import EventType
from labelling.video.shown import Frame

_REACTION_LAG = SECOND // 2
"""From seeing something to pressing a key, on the reviewer's own clock."""
_REPLAY_MARGIN = SECOND


class Marking(QObject):
    changed = Signal()
    said = Signal(str, str)
    """A message, and the role that styles it."""

    def __init__(self, review: Review, player: Player, bindings: Bindings) -> None:
        super().__init__()
        self.review, self._player, self._bindings = review, player, bindings
        self._selected: str | None = None
        self.in_hand = next(iter(review.standard.types), None)
        self.unviewable_from: Frame | None = None

    @property
    def selected(self) -> Label | None:
        return self.review.labels.get(self._selected or "")

    def select(self, label: Label | None) -> None:
        self._selected = label.id if label else None
        if label:
            self.in_hand = self.review.standard.find(label.type)
        self.changed.emit()

    def in_turn(self, act: Callable[[Frame], object]) -> None:
        """Act on the exact frame, and only after the seeks and marks that were keyed before this."""

        def attempt(frame: Frame) -> None:
            try:
                act(frame)
            except Refusal as refusal:
                self.said.emit(str(refusal), "warn")

        self._player.when_exact(attempt)

    def _on_selected(self, act: Callable[[Label, Frame], object]) -> None:
        def with_label(frame: Frame) -> None:
            if self.selected is None:
                hints = f"{self._bindings.hint('previous_label')} or {self._bindings.hint('next_label')}"
                raise Refusal(f"No label is selected. Click one, or press {hints}.")
            act(self.selected, frame)

        self.in_turn(with_label)

    def take_in_hand(self, event_type: EventType) -> None:
        self.in_hand = event_type
        self.changed.emit()

    def ask_for_credit(self) -> None:
        """Have the player show enough for every type that can still earn credit at its speed."""
        player, types = self._player, self.review.standard.types
        player.credit_speed = max(each.top_speed for each in types)
        earning = [each for each in types if abs(player.speed) <= each.top_speed] or types
        player.credit_gap = min(each.longest_gap for each in earning)
        player.previews_earn_credit = all(each.previews for each in earning) and not self.review.to_recheck()

    def mark_by_number(self, number: int, *, another: bool) -> None:
        types = self.review.standard.types
        if number > len(types):
            raise Refusal(f"The standard has {counted(len(types), 'event type')}.")
        key = self._bindings.hint(f"{'another' if another else 'mark'}_{number}")
        self.mark(types[number - 1], key, another=another)

    def mark(self, event_type: EventType, key: str, *, another: bool = False) -> None:
        self.in_hand = event_type
        speed = self._player.speed
        if abs(speed) > 1:
            edge = "end" if self.review.open_labels(event_type) and not another else "start"
            lag = round(self._player.real_speed * _REACTION_LAG)
            self._player.pause()
            self._player.jump(-lag)
            self.changed.emit()
            self.said.emit(f"Find the {edge} of the {event_type.name}, then press {key} again.", "")
            return

        def on_frame(frame: Frame) -> None:
            still_open = [] if another else self.review.open_labels(event_type)
            if still_open:
                chosen = self.selected if self.selected in still_open else None
                label = self.review.end_label(chosen or still_open[-1], frame.time)
                self.said.emit(
                    f"Marked {label.type}, {show_duration((label.end or 0) - label.start)} long.", "good"
                )
            else:
                label = self.review.start_label(event_type, frame.time)
                self.said.emit(f"Started {label.type}. Press {key.removeprefix('Shift+')} where it ends.", "")
            self.select(label)

        self.in_turn(on_frame)

    def move_edge(self, edge: Literal["start", "end"]) -> None:
        self._on_selected(lambda label, frame: self.select(self.review.move_edge(label, edge, frame.time)))

    def drag_edge(self, label_id: str, edge: Literal["start", "end"], time: int) -> None:
        """The edge lands on the frame that the drag showed, as if it had been keyed there."""
        self.select(self.review.labels[label_id])
        self._player.seek(time)
        self.move_edge(edge)

    def describe(self, **values: Any) -> None:
        self._on_selected(lambda label, _: self.select(self.review.describe(label, **values)))

    def toggle_uncertain(self) -> None:
        self._on_selected(
            lambda label, _: self.select(self.review.describe(label, certain=not label.certain))
        )

    def pause(self) -> None:
        self._player.pause()

    def edit_selected(self, open_editor: Callable[[Label], object]) -> None:
        self.pause()
        self._on_selected(lambda label, _: open_editor(label))

    def remove(self) -> None:
        def remove(label: Label, _: Frame) -> None:
            self.review.remove_label(label)
            self.select(None)
            self.said.emit(f"Removed {label.type}. {self._bindings.hint('undo')} brings it back.", "")

        self._on_selected(remove)

    def turn_history(self, direction: Literal["undo", "redo"]) -> None:
        def turn(_: Frame) -> None:
            concerned = self.review.undo() if direction == "undo" else self.review.redo()
            self.select(self.review.labels.get(concerned or ""))
            self.said.emit("Undone." if direction == "undo" else "Redone.", "")

        self.in_turn(turn)

    def mark_unviewable(self) -> None:
        def on_frame(frame: Frame) -> None:
            marked, first, self.unviewable_from = self.review.marked_unviewable, self.unviewable_from, None
            if first is not None:
                stretch = Spans([(min(first.time, frame.time), max(first.end, frame.end))])
                self.review.set_unviewable(marked | stretch)
                self.said.emit(
                    f"Marked {show_duration(stretch.length)} unviewable. It will not be scored.", ""
                )
            elif frame.time in marked:
                self.review.set_unviewable(
                    Spans(span for span in marked if not span[0] <= frame.time < span[1])
                )
                self.said.emit("This stretch is viewable again.", "")
            else:
                self.unviewable_from = frame
                self.said.emit(
                    f"Unviewable from here. Press {self._bindings.hint('unviewable')} where it clears.", ""
                )
            self.changed.emit()

        self.in_turn(on_frame)

    def go_to(self, label: Label) -> None:
        self._player.pause()
        self._player.seek(label.start)
        self.select(label)

    def go_to_mark(self, key: str) -> None:
        if key in self.review.labels:
            self.go_to(self.review.labels[key])
        for count in self.review.counts:
            if count.id == key:
                self._player.pause()
                self._player.seek(count.time)
                self.said.emit(
                    f"{count.value:,} {count.what}. Press {self._bindings.hint('count')} to change it.", ""
                )

    def go_to_neighbour(self, direction: Literal[-1, 1]) -> None:
        labels = self.review.labels_in_task()[::direction]
        here = self._player.time
        frame = self._player.frame
        # An imported label may start in the middle of the frame that shows it.
        on_screen = range(frame.time, frame.end) if frame and frame.time <= here < frame.end else (here,)
        if self.selected in labels and self.selected.start in on_screen:
            ahead = labels[labels.index(self.selected) + 1 :]
        else:
            ahead = [label for label in labels if (label.start - here) * direction >= 0]
        if ahead:
            self.go_to(ahead[0])
        else:
            self.said.emit(f"There is no {'later' if direction > 0 else 'earlier'} label in this task.", "")

    def likely_next_places(self) -> list[int]:
        """The starts of the labels on either side of the playhead, nearest first."""
        here = self._player.time
        starts = [label.start for label in self.review.labels_in_task()]
        later, earlier = [each for each in starts if each > here], [each for each in starts if each < here]
        return [*later[:1], *earlier[-1:], *later[1:3]]

    def replay(self) -> None:
        self._on_selected(
            lambda label, _: self._player.play_span(
                label.start - _REPLAY_MARGIN, (label.end or label.start) + _REPLAY_MARGIN
            )
        )

    def go_to_unwatched(self) -> None:
        if unwatched := self.review.to_recheck() or self.review.unwatched():
            self._player.seek(int(unwatched.starts[0]))
        else:
            self.said.emit(
                f"It has all been watched. Press {self._bindings.hint('sign_off')} to sign off.", "good"
            )
