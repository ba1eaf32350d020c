"""The reviewer's window. Its connection to the study cannot read alerts, so it cannot show one."""

import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from gui import settings
from gui.keeper import Keeper
from gui.player.player import Player
from gui.player.timeline import Timeline
from gui.review import lanes
from gui.review.help import HelpPage
from gui.review.illustrations import outline_zones
from gui.review.keys import Bindings
from gui.review.marking import Marking
from gui.review.panels import LabelsPanel
from gui.review.prompt import Prompt
from gui.review.questions import Questions
from gui.review.queue import Opening, Queue, find_opening
from gui.review.queue_panel import QueuePanel
from gui.review.scanning import Scanning
from gui.review.shortcuts import Command, Shortcuts
from gui.review.signing import Signing
from gui.review.status import StatusLine
from gui.review.sweep import Sweep
from gui.review.views import Views
from gui.theme import DARK, apply_theme
from gui.widgets import column, frame, row
from gui.work import Job, abandon_jobs, after_a_breath
from labelling.clocks import from_seconds
from labelling.errors import Progress, Refusal
from labelling.footage.reel import Reel
from labelling.illustrations import list_examples, list_zones
from labelling.reviews.review import Review
from labelling.reviews.shelves import Shelf, Shelves
from labelling.study import Study
from labelling.video.shown import Stretch

_REFRESH_MILLISECONDS = 100
_HELP_AFTER_MILLISECONDS = 500
_SAVE_EVERY_SECONDS = 3
_IDLE_AFTER_SECONDS = 30
_TASKS_SCANNED_AHEAD = 500


class ReviewWindow(QMainWindow):
    closed = Signal()

    def __init__(self, path: Path, person: str | None = None, opening: Opening | None = None) -> None:
        study = Study(path, person).blindfold()
        try:
            with study.transaction():
                pass  # A study that cannot be written to is refused before any thread starts.
            opening = opening or find_opening(study)
        except BaseException:
            study.close()
            raise
        super().__init__()
        self.setWindowTitle(f"{study.name} – Truthreel review")
        self.study, self.queue, self._shelves = study, Queue(self, study, opening), Shelves(study)
        if opening.shelf:
            self._shelves.keep(opening.shelf)
        self.bindings = Bindings()
        self._examples, self._zones = list_examples(study), list_zones(study)
        self._build()
        self._shortcuts = Shortcuts(self, self._run)
        self._connect()
        self._last_key = self._last_save = self._last_tick = time.monotonic()
        self._ticker = QTimer(self, interval=_REFRESH_MILLISECONDS)
        self._ticker.timeout.connect(self._tick)
        self._open(opening.position)
        self._ticker.start()
        self._help: HelpPage | None = None
        QTimer.singleShot(_HELP_AFTER_MILLISECONDS, self, self._prepare_help)
        keeper = Keeper(self, path, lambda refusal: self.status.say(f"No backup was made. {refusal}", "warn"))
        self.closed.connect(keeper.finish)

    @property
    def review(self) -> Review:
        return self.marking.review

    def _build(self) -> None:
        apply_theme(self, DARK)
        settings.restore_geometry(self, "review")
        self.player, self.timeline, self.prompt = Player(), Timeline(), Prompt()
        self.scanning = Scanning(self, self.study, self.player)
        self.sweep = Sweep(self.player, self.scanning, self.bindings, self.study.zone)
        self.views = Views(self, self.player, self.prompt, self.bindings)
        self.status = StatusLine(self.bindings, self.player, self.scanning, self.sweep)
        self._tasks = QueuePanel(self.queue, self.study.person, self.study.zone)
        self._labels = LabelsPanel(self.bindings, self.study.zone, self._examples)
        self._stage = QStackedWidget()
        self._stage.addWidget(self.views.grid)
        self._stage.addWidget(self.sweep.page)
        middle = column(self._stage, self.prompt, self.status, spacing=0, grow=self._stage)
        upper = row(self._tasks, middle, self._labels, spacing=0, grow=middle)
        self._pages = QStackedWidget()
        self._pages.addWidget(frame(column(upper, self.timeline, spacing=0, grow=upper)))
        self.setCentralWidget(self._pages)

    def _connect(self) -> None:
        self._tasks.chosen.connect(self._switch_to)
        self._labels.type_chosen.connect(lambda event_type: self.marking.take_in_hand(event_type))
        self._labels.label_chosen.connect(lambda label: self.marking.go_to(label))
        self.prompt.active_changed.connect(lambda active: self._shortcuts.enable(not active))
        self.player.moved.connect(self.timeline.set_playhead)
        self.player.shown.connect(self._credit)
        self.player.damaged.connect(lambda start, end: self.review.watched.note_damage(start, end))
        self.player.speed_changed.connect(lambda _: self.marking.ask_for_credit())
        self.timeline.seek_requested.connect(self.sweep.leave)
        self.timeline.seek_requested.connect(self.player.seek)
        self.timeline.mark_clicked.connect(self.sweep.leave)
        self.timeline.mark_clicked.connect(lambda key: self.marking.go_to_mark(key))
        self.timeline.edge_dragged.connect(lambda key, edge, at: self.marking.drag_edge(key, edge, at))
        self.scanning.surveyed.connect(self._show_survey)
        self.sweep.changed.connect(self._show_stage)
        for speaker in (self.scanning, self.sweep, self.views, self.queue):
            speaker.said.connect(self.status.say)

    def _run(self, action: str, command: Command) -> None:
        self._last_key = time.monotonic()
        try:
            (self.sweep.command_for(action, command) if self.sweep.active else command)()
        except Refusal as refusal:
            self.status.say(str(refusal), "warn")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.sweep.leave()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self.sweep.note_key()

    def _open(self, position: int) -> None:
        task = self.queue.tasks[position]
        review = Review(self.study, task, self._shelves)
        self.queue.move_to(position)
        self.marking = Marking(review, self.player, self.bindings)
        self.marking.changed.connect(self._show_marking)
        self.marking.said.connect(self.status.say)
        zones = [each for each in self._zones if each.camera == task.camera]
        self.questions = Questions(self.marking, self.prompt, self.bindings, [each.name for each in zones])
        self.player.set_overlay(partial(outline_zones, zones))
        self._signing = Signing(self.marking, self.player, self.bindings)
        self.prompt.dismiss()
        self._next_places: list[tuple[Reel, int]] = []
        later = islice(self.queue.to_do(), _TASKS_SCANNED_AHEAD)
        self.scanning.open(review, [self.queue.tasks[each] for each in later])
        start, end = task.with_leads
        recorded = review.reel.recorded
        self.timeline.set_extent(
            int(recorded.starts.min(initial=start)), int(recorded.ends.max(initial=end)), self.study.zone
        )
        self.timeline.show_range(start, end)
        self.timeline.set_lanes(lanes.all_lanes(self.marking, self.scanning.survey, review.position))
        self.timeline.set_focus_span((task.start, task.end))
        self.timeline.set_thumbnails(review.reel)
        self.views.open(review)
        self.sweep.open(review)
        self.player.load(review.reel, task.blind_name, self.study.zone, review.position, (start, end))
        self._show_marking()
        self._save()
        after_a_breath(self, self._look_ahead)
        if task.redo and not review.signed:
            self.status.say(f"The standard has changed: {task.redo}.", "warn")

    def _look_ahead(self) -> None:
        review, following = self.review, self.queue.likely_next()
        unread = {each.camera for each in following if self._shelves.lacks(each.camera)}

        def read(_: Progress) -> list[Shelf]:
            with self.study.again().blindfold() as study:
                return [Shelf(study, camera) for camera in unread]

        def arrived(shelves: list[Shelf]) -> None:
            for shelf in shelves:
                self._shelves.keep(shelf)
            if review is self.review:
                self._next_places = [(self._shelves.of(t.camera).reel, t.with_leads[0]) for t in following]
                self._prefetch()

        # If it is refused, opening the task will say why.
        Job(self, read, arrived, lambda _: None)

    def _prefetch(self) -> None:
        nearby = [(self.review.reel, place) for place in self.marking.likely_next_places()]
        self.player.prefetch([*nearby, *self._next_places])

    def _leave_for(self, position: int) -> None:
        if 0 <= position < len(self.queue.tasks) and position != self.queue.position:
            self.player.pause()
            self._save()
            # Or the player's first picture would paint the whole window while it is half changed.
            self.setUpdatesEnabled(False)
            try:
                self._open(position)
            finally:
                self.setUpdatesEnabled(True)

    def switch_by(self, tasks: int) -> None:
        self._switch_to(self.queue.position + tasks)

    def _switch_to(self, position: int) -> None:
        def switch() -> None:
            self._leave_for(position)
            self.queue.catch_up()

        self.after_marks(switch)

    def after_marks(self, act: Callable[[], object]) -> None:
        """Loading another task would drop any mark that is still waiting for its frame."""
        self.player.pause()
        if self.review.reel.pieces:
            self.marking.in_turn(lambda _: act())
        else:
            act()

    def _show_marking(self) -> None:
        selected = self.marking.selected
        self._labels.show_marking(self.marking, self.player.time)
        self.timeline.update_lane(lanes.LABELS, lanes.labels_lane(self.review, self.player.time))
        self.timeline.select(selected.id if selected else None)
        self._prefetch()
        self.marking.ask_for_credit()
        self._show_progress()

    def _show_progress(self) -> None:
        self._shown_revision, self._shown_time = self.review.watched.revision, self.player.time
        self.timeline.update_lane(lanes.WATCHED, lanes.watched_lane(self.marking, self.player.time))
        self.status.show_progress(self.review)
        self.status.show_state()

    def _show_survey(self) -> None:
        self.timeline.update_lane(lanes.FOOTAGE, lanes.footage_lane(self.review, self.scanning.survey))
        self.timeline.update_lane(lanes.ACTIVITY, lanes.activity_lane(self.scanning.survey))

    def _show_stage(self) -> None:
        """A sheet takes the whole width, since a small figure needs every pixel."""
        sweeping, task = self.sweep.active, self.review.task
        self._tasks.setHidden(sweeping)
        self._labels.setHidden(sweeping)
        self._stage.setCurrentIndex(int(sweeping))
        self.timeline.set_focus_span(self.sweep.span or (task.start, task.end))
        if sweeping:
            self.status.forget()
        self._show_progress()

    def _credit(self, stretch: Stretch) -> None:
        if not self.review.signed:
            self.review.watched.credit(stretch)

    def _tick(self) -> None:
        now = time.monotonic()
        if self.isActiveWindow() and (self.player.speed or now - self._last_key < _IDLE_AFTER_SECONDS):
            # The cap keeps a laptop's sleep out of the hours worked.
            self.review.active += from_seconds(min(now - self._last_tick, 1))
        self._last_tick = now
        self.scanning.tick()
        self.sweep.tick()
        self._signing.follow_check()
        if self.player.time != self._shown_time and self.review.open_labels():
            self.timeline.update_lane(lanes.LABELS, lanes.labels_lane(self.review, self.player.time))
        if (self.review.watched.revision, self.player.time) != (self._shown_revision, self._shown_time):
            self._show_progress()
        else:
            self.status.show_state()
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

    def sign_off(self) -> None:
        if not self.review.signed:
            self._signing.sign_off()
            self.queue.note_signed(True)
        self.queue.catch_up(self._open_next)

    def _open_next(self) -> None:
        if (position := next(self.queue.to_do(), None)) is not None:
            self._leave_for(position)
        else:
            self._show_marking()
            self.status.say(
                "That was the last task. Everything is saved, and you can close this window.", "good"
            )

    def reopen(self) -> None:
        if not self.review.signed:
            last = self.queue.latest_signed()
            if last is None:
                raise Refusal("You have not signed off a task yet.")
            self._leave_for(last)
        self.review.reopen()
        self.queue.note_signed(False)
        self._show_marking()
        self.status.say(f"Reopened. It counts again once you press {self.bindings.hint('sign_off')}.")

    def _prepare_help(self) -> HelpPage:
        """It is made ahead of time, as making and showing it together would hold up the keys."""
        if self._help is None or self._help.standard != self.review.standard:
            if self._help:
                self._help.deleteLater()
            self._help = HelpPage(self.review.standard, self.bindings, self._examples)
            self._help.closed.connect(self._close_help)
            self._pages.addWidget(self._help)
        return self._help

    def show_help(self) -> None:
        self.player.pause()
        self._shortcuts.enable(False)
        self._pages.setCurrentWidget(page := self._prepare_help())
        page.setFocus()

    def _close_help(self) -> None:
        self._pages.setCurrentIndex(0)
        self._shortcuts.enable(True)
        self._show_marking()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._ticker.isActive():
            return
        self._ticker.stop()
        self.player.pause()
        try:
            self._save()
        finally:
            # Their processes yield to everything, so they are slow even to end.
            Job(self, lambda _: self.scanning.close(), lambda _: None)
            Job(self, lambda _: self.sweep.close(), lambda _: None)
            abandon_jobs(self)
            self.views.open(self.review)
            self.player.shutdown()
            self.study.close()
            settings.save_geometry(self, "review")
            self.closed.emit()
