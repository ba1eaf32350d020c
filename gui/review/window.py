"""The reviewer's window. Its connection to the study cannot read alerts, so it cannot show one."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gui import settings
from gui.player.player import Player
from gui.player.timeline import Timeline
from gui.review import lanes
from gui.review.help import HelpPage
from gui.review.keys import ACTIONS, TYPE_KEYS, Bindings
from gui.review.marking import Marking
from gui.review.panels import LabelsPanel, QueuePanel
from gui.review.prompt import Prompt
from gui.review.questions import Questions
from gui.review.status import StatusLine
from gui.theme import DARK, apply_theme
from gui.widgets import column, frame, row
from labelling.clocks import SECOND, from_seconds, show_duration
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.footage.shown import Stretch
from labelling.names import counted
from labelling.reviews.review import Review
from labelling.reviews.tasks import last_signed, queue, task_to_resume
from labelling.standard import EventType, current_standard
from labelling.study import Study

_REFRESH_MILLISECONDS = 100
_SAVE_EVERY_SECONDS = 3
_IDLE_AFTER_SECONDS = 30


class ReviewWindow(QMainWindow):
    closed = Signal()

    def __init__(self, path: Path, person: str | None = None, task_id: int | None = None) -> None:
        study = Study(path, person).blindfold()
        tasks = queue(study)
        first = next((task for task in tasks if task.id == task_id), None) or task_to_resume(study, tasks)
        if first is None or not current_standard(study).types:
            study.close()
            raise Refusal("There is nothing to review until the study has a task and an event type.")
        super().__init__()
        self.setWindowTitle(f"{study.name} – Truthreel review")
        self.study, self._tasks = study, tasks
        self._bindings = Bindings()
        self._build()
        self._bind_keys()
        self._last_key = self._last_save = self._last_tick = time.monotonic()
        self._ticker = QTimer(self, interval=_REFRESH_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)
        self._open(tasks.index(first))
        self._ticker.start()

    @property
    def review(self) -> Review:
        return self.marking.review

    def _build(self) -> None:
        apply_theme(self, DARK)
        settings.restore_geometry(self, "review")
        self.player, self.timeline, self.prompt = Player(), Timeline(), Prompt()
        self.status = StatusLine(self._bindings)
        self._queue = QueuePanel(self.study.person)
        self._labels = LabelsPanel(self._bindings, self.study.zone)
        middle = column(self.player, self.prompt, self.status, spacing=0, grow=self.player)
        upper = row(self._queue, middle, self._labels, spacing=0, grow=middle)
        self._pages = QStackedWidget()
        self._pages.addWidget(frame(column(upper, self.timeline, spacing=0, grow=upper)))
        self.setCentralWidget(self._pages)

        self._queue.chosen.connect(self._switch_to)
        self._labels.type_chosen.connect(self._take_in_hand)
        self._labels.label_chosen.connect(lambda label: self.marking.go_to(label))
        self.prompt.active_changed.connect(lambda active: self._enable_keys(not active))
        self.player.moved.connect(self.timeline.set_playhead)
        self.player.shown.connect(self._credit)
        self.player.damaged.connect(lambda start, end: self.review.watched.note_damage(start, end))
        self.player.speed_changed.connect(self._set_pace)
        self.timeline.seek_requested.connect(self.player.seek)
        self.timeline.mark_clicked.connect(lambda key: self.marking.go_to_mark(key))
        self.timeline.edge_dragged.connect(lambda key, edge, at: self.marking.drag_edge(key, edge, at))

    def _commands(self) -> dict[str, Callable[[], object]]:
        player = self.player
        return {
            "toggle": player.toggle,
            "slower": player.slower,
            "pause": player.pause,
            "faster": player.faster,
            "frame_back": lambda: player.step(-1),
            "frame_on": lambda: player.step(1),
            "hop_back": lambda: player.jump(-2 * SECOND),
            "hop_on": lambda: player.jump(2 * SECOND),
            "leap_back": lambda: player.jump(-10 * SECOND),
            "leap_on": lambda: player.jump(10 * SECOND),
            "previous_label": lambda: self.marking.go_to_neighbour(-1),
            "next_label": lambda: self.marking.go_to_neighbour(1),
            "replay": lambda: self.marking.replay(),
            "first_unwatched": lambda: self.marking.go_to_unwatched(),
            "find_type": lambda: self._questions.find_type(),
            "set_start": lambda: self.marking.move_edge("start"),
            "set_end": lambda: self.marking.move_edge("end"),
            "uncertain": lambda: self.marking.toggle_uncertain(),
            "attributes": lambda: self._questions.attributes(),
            "note": lambda: self._questions.note(),
            "count": lambda: self._questions.count(),
            "remove": lambda: self.marking.remove(),
            "unviewable": lambda: self.marking.mark_unviewable(),
            "undo": lambda: self.marking.turn_history("undo"),
            "redo": lambda: self.marking.turn_history("redo"),
            "zoom": player.cycle_zoom,
            "brighten": player.cycle_brightness,
            "timeline_in": lambda: self.timeline.zoom(2),
            "timeline_out": lambda: self.timeline.zoom(0.5),
            "help": self._show_help,
            "sign_off": lambda: self._after_marks(self._sign_off),
            "reopen": lambda: self._after_marks(self._reopen),
            "previous_task": lambda: self._switch_to(self._position - 1),
            "next_task": lambda: self._switch_to(self._position + 1),
            **{f"mark_{n}": partial(self._mark, n, another=False) for n in range(1, TYPE_KEYS + 1)},
            **{f"another_{n}": partial(self._mark, n, another=True) for n in range(1, TYPE_KEYS + 1)},
        }

    def _bind_keys(self) -> None:
        self._shortcuts = {}
        for name, command in self._commands().items():
            self._shortcuts[name] = shortcut = QShortcut(self)
            shortcut.setAutoRepeat(ACTIONS[name].repeats)
            shortcut.activated.connect(partial(self._attempt, command))
        self._enable_keys(True)

    def _enable_keys(self, enabled: bool) -> None:
        for name, shortcut in self._shortcuts.items():
            key = self._bindings.key(name)
            shortcut.setKeys(
                [key, QKeySequence(Qt.Key.Key_Enter)] if key == QKeySequence("Return") else [key]
            )
            shortcut.setEnabled(enabled)

    def _attempt(self, command: Callable[[], object]) -> None:
        self._last_key = time.monotonic()
        try:
            command()
        except Refusal as refusal:
            self.status.say(str(refusal), "warn")

    def _open(self, position: int) -> None:
        self._position, task = position, self._tasks[position]
        review = Review(self.study, task)
        self.marking = Marking(review, self.player, self._bindings)
        self.marking.changed.connect(self._show_marking)
        self.marking.said.connect(self.status.say)
        self._questions = Questions(self.marking, self.prompt, self._bindings)
        self.prompt.dismiss()
        self._warned_of_loose_labels = False
        self._next_places = [
            (load_reel(self.study, each.camera), each.with_leads[0])
            for each in self._tasks[position + 1 :][:1]
        ]
        start, end = task.with_leads
        recorded = review.reel.recorded
        self.timeline.set_extent(
            int(recorded.starts.min(initial=start)), int(recorded.ends.max(initial=end)), self.study.zone
        )
        self.timeline.show_range(start, end)
        self.timeline.set_focus_span((task.start, task.end))
        self.timeline.set_lanes(lanes.all_lanes(self.marking, review.position))
        self.player.load(review.reel, task.blind_name, self.study.zone, review.position, (start, end))
        self._set_pace(0)
        self._show_queue()
        self._show_marking()
        self._save()

    def _leave_for(self, position: int) -> None:
        if 0 <= position < len(self._tasks) and position != self._position:
            self.player.pause()
            self._save()
            self._open(position)

    def _switch_to(self, position: int) -> None:
        self._after_marks(partial(self._leave_for, position))

    def _after_marks(self, act: Callable[[], object]) -> None:
        """Loading another task would drop any mark that is still waiting for its frame."""
        self.player.pause()
        if self.review.reel.pieces:
            self.marking.in_turn(lambda _: act())
        else:
            act()

    def _show_queue(self) -> None:
        current = self._tasks[self._position].id
        self._tasks = queue(self.study, keeping=self._tasks[self._position])
        self._position = [task.id for task in self._tasks].index(current)
        self._queue.show_tasks(self._tasks, self._position, self.study.zone)

    def _show_marking(self) -> None:
        selected = self.marking.selected
        self._labels.show_marking(self.marking)
        self.timeline.update_lane(lanes.LABELS, lanes.labels_lane(self.review, self.player.time))
        self.timeline.select(selected.id if selected else None)
        nearby = [(self.review.reel, place) for place in self.marking.likely_next_places()]
        self.player.prefetch([*nearby, *self._next_places])
        self._show_progress()

    def _show_progress(self) -> None:
        self.timeline.update_lane(lanes.WATCHED, lanes.watched_lane(self.marking, self.player.time))
        self.status.show_state(self.review, self.player.speed, self.player.zoomed)

    def _take_in_hand(self, event_type: EventType) -> None:
        self.marking.in_hand = event_type
        self._show_marking()

    def _mark(self, number: int, *, another: bool) -> None:
        types = self.review.standard.types
        if number > len(types):
            raise Refusal(f"The standard has {counted(len(types), 'event type')}.")
        self.marking.mark(
            types[number - 1],
            self._bindings.hint(f"{'another' if another else 'mark'}_{number}"),
            another=another,
        )

    def _credit(self, stretch: Stretch) -> None:
        if not self.review.signed:
            self.review.watched.credit(stretch)

    def _set_pace(self, speed: float) -> None:
        """Have the player show enough pictures for every type that can still earn credit at this speed."""
        types = self.review.standard.types
        self.player.credit_speed = max(each.top_speed for each in types)
        earning = [each for each in types if abs(speed) <= each.top_speed] or types
        self.player.credit_gap = min(each.longest_gap for each in earning)

    def _tick(self) -> None:
        now = time.monotonic()
        if self.isActiveWindow() and (self.player.speed or now - self._last_key < _IDLE_AFTER_SECONDS):
            # The cap keeps a laptop's sleep out of the hours worked.
            self.review.active += from_seconds(min(now - self._last_tick, 1))
        self._last_tick = now
        if self.review.open_labels():
            self.timeline.update_lane(lanes.LABELS, lanes.labels_lane(self.review, self.player.time))
        self._show_progress()
        moved = self.player.frame is not None and self.player.frame.time != self._saved_position
        if moved and now - self._last_save >= _SAVE_EVERY_SECONDS:
            try:
                self._save()
            except Refusal as refusal:
                self.player.pause()
                self.status.say(str(refusal), "bad")

    def _save(self) -> None:
        self._last_save = time.monotonic()
        self.review.position = self._saved_position = self.player.time
        self.review.save_progress()

    def _sign_off(self) -> None:
        review = self.review
        if not review.signed:
            self._check_ready()
            left = review.unwatched().length
            review.sign_off()
            unwatched = f" The {show_duration(left)} that you did not watch will not count." if left else ""
            self.status.say(f"Signed off {review.task.blind_name}.{unwatched}", "good")
        self._show_queue()
        waiting = [position for position, task in enumerate(self._tasks) if not task.signed_by]
        if waiting:
            self._leave_for(next((position for position in waiting if position > self._position), waiting[0]))
        else:
            self._show_marking()
            self.status.say(
                "That was the last task. Everything is saved, and you can close this window.", "good"
            )

    def _check_ready(self) -> None:
        key = self._bindings.hint
        if self.marking.unviewable_from is not None:
            raise Refusal(f"An unviewable stretch is still open. Press {key('unviewable')} where it clears.")
        if obstacle := self.review.obstacle_to_sign_off():
            raise Refusal(
                obstacle
                if self.review.open_labels()
                else f"{obstacle} Press {key('first_unwatched')} to go there."
            )
        if (loose := self.review.labels_that_would_not_count()) and not self._warned_of_loose_labels:
            self._warned_of_loose_labels = True
            self.marking.go_to(loose[0])
            raise Refusal(
                f"This label starts in unwatched time and would not count. Press {key('replay')} to watch it."
            )

    def _reopen(self) -> None:
        if not self.review.signed:
            last = last_signed(self.study, self._tasks)
            if last is None:
                raise Refusal("You have not signed off a task yet.")
            self._leave_for(self._tasks.index(last))
        self.review.reopen()
        self._show_queue()
        self._show_marking()
        self.status.say(f"Reopened. It counts again once you press {self._bindings.hint('sign_off')}.")

    def _show_help(self) -> None:
        self.player.pause()
        self._enable_keys(False)
        page = HelpPage(self.review.standard, self._bindings)
        page.closed.connect(partial(self._close_help, page))
        self._pages.setCurrentIndex(self._pages.addWidget(page))
        page.setFocus()

    def _close_help(self, page: HelpPage) -> None:
        self._pages.removeWidget(page)
        page.deleteLater()
        self._enable_keys(True)
        self._show_marking()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._ticker.isActive():
            return
        self._ticker.stop()
        self.player.pause()
        try:
            self._save()
        finally:
            self.player.shutdown()
            self.study.close()
            settings.save_geometry(self, "review")
            self.closed.emit()
