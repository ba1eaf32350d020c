"""Settling disagreements. Like the review window it cannot read alerts, and it names neither reviewer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QProgressBar

from gui import settings
from gui.player.lanes import Lane, Marks
from gui.player.player import Player
from gui.player.timeline import Timeline
from gui.review.illustrations import outline_zones
from gui.review.keys import Bindings
from gui.review.panels import type_rules
from gui.review.shortcuts import player_commands
from gui.theme import DARK, apply_theme
from gui.widgets import STRETCH, button, column, empty_out, frame, named, row, say, scrolling, set_role, text
from labelling.cameras import list_cameras
from labelling.clocks import SECOND, show_duration, show_time
from labelling.errors import Refusal
from labelling.illustrations import list_examples, list_zones
from labelling.reviews.adjudications import Choice, adjudicate, choices_for
from labelling.reviews.reference import Comparison
from labelling.reviews.shelves import Shelves
from labelling.standard import current_standard
from labelling.study import Study

_RUN_UP = 2 * SECOND
_CHOICES = {
    Choice.FIRST: ("1", "Label 1 is right"),
    Choice.SECOND: ("2", "Label 2 is right"),
    Choice.BOTH: ("3", "Both: two events"),
    Choice.NEITHER: ("0", "No event"),
    Choice.UNCERTAIN: ("U", "An uncertain event"),
}
_COLOURS = DARK.accent, DARK.warn


class AdjudicationWindow(QMainWindow):
    closed = Signal()

    def __init__(self, path: Path, person: str, comparison: Comparison) -> None:
        super().__init__()
        self.study = study = Study(path, person).blindfold()
        self.setWindowTitle(f"{study.name} – Truthreel adjudication")
        self._pairs, self._position = comparison.disagreements, 0
        self._choices: dict[str, Choice | None] = {
            k: each.choice for k, each in comparison.adjudications.items()
        }
        self._undo_steps: list[tuple[int, Choice | None]] = []
        self._cameras, self._shelves = {each.id: each for each in list_cameras(study)}, Shelves(study)
        self._standard, self._examples, self._zones = (
            current_standard(study),
            list_examples(study),
            list_zones(study),
        )
        self._build()
        self.setFocus()
        self._open(self._next_unsettled() or 0)

    def _build(self) -> None:
        apply_theme(self, DARK)
        settings.restore_geometry(self, "review")
        self.player, self.timeline, bindings = Player(), Timeline(), Bindings()
        self.player.moved.connect(self.timeline.set_playhead)
        self.timeline.seek_requested.connect(self.player.seek)
        self._place, self._cause = text("", "caption"), text("", "heading", wrap=True)
        self._labels, self._rules, self._count, self._bar = (
            column(),
            column(),
            text(),
            named(QProgressBar(), "Settled"),
        )
        self._problem = text("", "bad", wrap=True)
        self._buttons = {
            choice: button(f"{key}    {words}", partial(self._attempt, partial(self._settle, choice)))
            for choice, (key, words) in _CHOICES.items()
        }
        for each in self._buttons.values():
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setStyleSheet("text-align: left")
        key = bindings.hint
        moving = f"{key('previous_label')} and {key('next_label')} go back and on"
        hints = f"{key('replay')} replays · {key('undo')} undoes\n{moving}"
        parts = self._place, self._cause, self._labels, *self._buttons.values(), self._problem, STRETCH
        left = frame(column(*parts, text(hints, "muted"), self._count, self._bar, margin=12), "side")
        right = frame(column(scrolling(column(self._rules, STRETCH), "The standard"), margin=12), "side")
        for side in (left, right):
            side.setFixedWidth(264)
        upper = row(left, self.player, right, spacing=0, grow=self.player)
        self.setCentralWidget(frame(column(upper, self.timeline, spacing=0, grow=upper)))

        commands = player_commands(self.player) | {
            "replay": self._replay,
            "undo": self._undo,
            "previous_label": lambda: self._open(self._position - 1),
            "next_label": lambda: self._open(self._position + 1),
        }
        keys = {bindings.key(name).toString(): command for name, command in commands.items()}
        settling = {key: partial(self._settle, choice) for choice, (key, _) in _CHOICES.items()}
        for name, command in (keys | settling).items():
            shortcut = QShortcut(QKeySequence(name), self)
            shortcut.setAutoRepeat(name not in settling)
            shortcut.activated.connect(partial(self._attempt, command))

    def _attempt(self, command: Callable[[], object]) -> None:
        try:
            command()
        except Refusal as refusal:
            say(self._problem, str(refusal))

    def _open(self, position: int) -> None:
        self._position = position % len(self._pairs)
        pair, zone = self._pairs[self._position], self.study.zone
        camera, (start, end) = self._cameras[pair.labels[0].camera], pair.span
        reel, around = self._shelves.of(camera).reel, max((end - start) // 2, 10 * SECOND)
        self.timeline.set_extent(max(start - 10 * around, 0), end + 10 * around, zone)
        self.timeline.show_range(max(start - around, 0), end + around)
        self.timeline.set_lanes(
            [
                Lane(
                    f"label {n + 1}",
                    [Marks([e.start], [e.end or e.start], _COLOURS[n], hollow=not e.certain)],
                )
                for n, e in enumerate(pair.labels)
            ]
        )
        self.player.load(reel, camera.name if camera.has_clock else "Clip", zone, start)
        self.player.set_overlay(
            partial(outline_zones, [each for each in self._zones if each.camera == camera])
        )
        self._describe()
        self._replay()

    def _describe(self) -> None:
        pair = self._pairs[self._position]
        self._place.setText(f"DISAGREEMENT {self._position + 1:,} OF {len(self._pairs):,}")
        self._cause.setText(pair.cause or "")
        say(self._problem, "")
        empty_out(self._labels)
        for number, label in enumerate(pair.labels):
            title = text(f"Label {number + 1}: {label.type}{', uncertain' * (not label.certain)}", wrap=True)
            title.setStyleSheet(f"color: {_COLOURS[number]}; font-weight: 600")
            length = show_duration((label.end or label.start) - label.start)
            when = text(f"{show_time(label.start, self.study.zone)}\nfor {length}", "muted")
            self._labels.addWidget(frame(column(title, when, margin=10, spacing=2), "card"))
        for choice, each in self._buttons.items():
            each.setEnabled(choice in choices_for(pair))
            set_role(each, "primary" if self._choices.get(pair.id) == choice else "")
        empty_out(self._rules)
        for name in dict.fromkeys(label.type for label in pair.labels):
            self._rules.addWidget(text(name, "heading"))
            self._rules.addLayout(type_rules(self._standard.require(name), self._examples))
        settled = sum(bool(self._choices.get(each.id)) for each in self._pairs)
        done = settled == len(self._pairs)
        self._count.setText(
            "All settled. You can close this window."
            if done
            else f"{settled:,} of {len(self._pairs):,} settled"
        )
        self._bar.setRange(0, len(self._pairs))
        self._bar.setValue(settled)

    def _replay(self) -> None:
        start, end = self._pairs[self._position].span
        self.player.play_span(max(start - _RUN_UP, 0), end + _RUN_UP)

    def _next_unsettled(self) -> int | None:
        order = [*range(self._position, len(self._pairs)), *range(self._position)]
        return next((place for place in order if not self._choices.get(self._pairs[place].id)), None)

    def _settle(self, choice: Choice) -> None:
        pair = self._pairs[self._position]
        adjudicate(self.study, pair, choice)
        self._undo_steps.append((self._position, self._choices.get(pair.id)))
        self._choices[pair.id] = choice
        following = self._next_unsettled()
        self._describe() if following is None else self._open(following)

    def _undo(self) -> None:
        if not self._undo_steps:
            raise Refusal("There is nothing to undo.")
        position, before = self._undo_steps[-1]
        adjudicate(self.study, self._pairs[position], before)
        self._undo_steps.pop()
        self._choices[self._pairs[position].id] = before
        self._open(position)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.player.shutdown()
        self.study.close()
        self.closed.emit()
