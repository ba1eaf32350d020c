"""What has been recorded, and how much of it reviewed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFileDialog, QInputDialog, QProgressBar

from gui.pilot.footage.clocks_form import ClocksForm
from gui.pilot.footage.correction_forms import CorrectForm, DescribeForm, MisfitsForm, StretchForm
from gui.pilot.footage.day_map import DayMap, legend
from gui.pilot.footage.notices import Notice, Notices
from gui.pilot.footage.overview import CameraFootage, File, Footage, camera_footage, load_footage
from gui.pilot.forms import Form, choose_folder, choose_paths
from gui.pilot.page import Page, Pilot
from gui.pilot.player_keys import bind_player_keys
from gui.player.player import Player
from gui.rows import Column, Rows
from gui.widgets import STRETCH, ask, button, column, dot, frame, halves, menu_button, named, row, text
from gui.work import Job, with_progress
from labelling.cameras import declare_triggered, rename_camera
from labelling.clocks import show_duration, show_time
from labelling.errors import Progress
from labelling.footage.catalogue import remove_recordings
from labelling.footage.reel import Recording
from labelling.footage.relinking import relink
from labelling.footage.triggered import question_about
from labelling.names import counted
from labelling.reviews.ledger import CameraTime
from labelling.reviews.tasks import free_review_at
from labelling.scan.runner import Outcome, scan_study
from labelling.study import Study
lazy from gui.pilot.footage.intake_form import IntakeForm
lazy from labelling.footage.intake import probe_files


class FootagePage(Page[Footage]):
    title = "Footage"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._scan_button = button("Scan for fast review", self._scan)
        self._scan_button.setToolTip("Make previews and find activity ahead of the reviewers.")
        self._scan_job: Job | None = None
        self._day_job: Job | None = None
        self._in_hand: CameraFootage | None = None
        self._scan_bar = named(QProgressBar(textVisible=False), "Scan")
        self._scan_bar.setFixedWidth(120)
        self._scan_bar.hide()
        self.header.addWidget(self._scan_bar)
        self.header.addWidget(self._scan_button)
        self._clocks_button = button("Clocks…", lambda: ClocksForm(pilot).open())
        self._notices = Notices()
        self.header.addWidget(self._clocks_button)
        self._clocks_button.setToolTip("Correct a recorder's or a system's clock that runs fast or slow.")
        self._add = frame(
            row(button("Add files…", self._choose_files), button("Add a folder…", self._choose_folder))
        )
        self.header.addWidget(self._add)
        self.map, self.files, self.player = DayMap(pilot.theme), Rows("Recordings"), Player()
        self.map.chosen.connect(self._show_day)
        self.map.opened.connect(lambda each, day: self._review(each, *day))
        self.files.chosen.connect(self._preview)
        self.files.opened.connect(lambda _: self._review_file())
        bind_player_keys(self.files, self.player)

        key = row(spacing=4)
        for name, colour in legend(pilot.theme).items():
            swatch = text()
            swatch.setPixmap(dot(colour).pixmap(16))
            key.addWidget(swatch)
            key.addWidget(text(f"{name}   ", "muted"))
        key.addStretch()
        key.addWidget(
            text("Choose a day to list its files. Double-click, or press Enter, to review it.", "muted")
        )
        self._calendar = frame(column(self.map, key))
        more = {
            "Correct its start, zone or camera…": lambda: self._open_form(CorrectForm),
            "Stretch it…": lambda: self._open_form(StretchForm),
            "Say how it was recorded…": lambda: self._open_form(DescribeForm),
            "Rename its camera…": self._rename_camera,
            "Remove this file…": lambda: self._remove(whole_camera=False),
            "Remove all its camera's files…": lambda: self._remove(whole_camera=True),
        }
        actions = row(button("Review this", self._review_file, "primary"), menu_button("More", more), STRETCH)
        self._lower = halves("footage", frame(column(self.files, actions)), self.player, (3, 2))
        self._body = column(self._notices, self._calendar, self._lower, spacing=12, grow=self._lower)
        self.set_body(self._body)

    def load(self, study: Study) -> Footage:
        return load_footage(study)

    def show_data(self, data: Footage) -> None:
        self._scan_button.setVisible(bool(data.files or self._scan_job))
        self._clocks_button.setVisible(any(each.camera.has_clock for each in data.cameras))
        self._add.setVisible(bool(data.files))
        self._data, self._in_hand = data, None
        if self._day_job:
            self._day_job.abandon()
        if not data.files:
            self.player.clear()
            self.show_empty(
                "Drop videos or folders here",
                "Cameras and start times are read from the files' names. A file with no date in its name is "
                "a plain clip. Your footage stays where it is, and is never changed.",
                button("Add files…", self._choose_files, "primary"),
                button("Add a folder…", self._choose_folder),
            )
            return
        recorded = sum(each.recorded.length for each in data.cameras)
        reviewed = sum(each.reviewed.length for each in data.cameras)
        clocked = [each for each in data.cameras if each.camera.has_clock]
        sources = counted(len(data.cameras), "camera" if clocked else "clip")
        self.subtitle.setText(
            f"{sources} · {show_duration(recorded)} recorded · {show_duration(reviewed)} reviewed"
        )
        self.map.show_days(clocked, data.days, data.down, self.pilot.study.zone)
        self._calendar.setVisible(bool(clocked))
        self._calendar.setMaximumHeight(self.map.maximumHeight() + 28)
        self._body.setStretch(1, 1)
        self._clips = [(each, recording) for each, recording in data.files if not each.camera.has_clock]
        self._notices.show_notices(self._doubts(data))
        self._show_files(data.files)

    def _doubts(self, data: Footage) -> list[Notice]:
        def declare(triggered: bool) -> None:
            self.pilot.work("Saving…", lambda study, _: declare_triggered(study, data.undeclared, triggered))

        doubts: list[Notice] = []
        if data.undeclared:
            answers = {"All the time": partial(declare, False), "Only when triggered": partial(declare, True)}
            doubts.append((question_about(data.undeclared), answers))
        if data.misfits:
            first = data.misfits[0]
            words = f"The length of {counted(len(data.misfits), 'file')} is in doubt. One {first.words}."
            doubts.append((words, {"Stretch or keep…": lambda: MisfitsForm(self.pilot, data.misfits).open()}))
        if data.offline:
            words = (
                f"{counted(len(data.offline), 'file is', 'files are')} offline. Labels and results are not "
                "affected. To play the footage, plug its drive in or say where it has moved."
            )
            again = partial(self.refresh, force=True)
            doubts.append((words, {"Look again": again, "Find in a folder…": self._choose_new_home}))
        return doubts

    def _choose_new_home(self) -> None:
        choose_folder(self, "Where the footage is now", self.relink)

    def relink(self, folder: Path) -> None:
        self.pilot.work(
            "Looking for footage…",
            lambda study, progress: relink(study, [folder], progress),
            self.pilot.announced.emit,
        )

    def _open_form(self, form: Callable[[Pilot, CameraFootage, Recording], Form]) -> None:
        if file := self.files.current:
            form(self.pilot, *file).open()

    def _show_day(self, time: CameraTime, day: tuple[int, int]) -> None:
        def load(_: Progress) -> CameraFootage:
            with self.pilot.study.again() as study:
                return camera_footage(study, time)

        def show(each: CameraFootage) -> None:
            self._in_hand = each
            that_day = [(each, file) for file in each.recordings if file.start < day[1] and day[0] < file.end]
            self._show_files(that_day + self._clips)

        if self._day_job:
            self._day_job.abandon()
        if self._in_hand and self._in_hand.camera == time.camera:
            show(self._in_hand)
        else:
            self._day_job = Job(self, load, show)

    def _show_files(self, files: Sequence[File]) -> None:
        zone = self.pilot.study.zone

        def reviewed(file: File) -> str:
            length = file[0].reviewed.crop(file[1].start, file[1].end).length
            return f"{length / file[1].length:.0%}" if length else ""

        self.files.show_rows(
            files,
            Column("Camera", lambda file: file[0].camera.name),
            Column(
                "Start",
                lambda file: show_time(file[1].start, zone) if file[0].camera.has_clock else "no clock",
            ),
            Column("Length", lambda file: show_duration(file[1].length), numeric=True),
            Column("Reviewed", reviewed, numeric=True),
            Column("Remarks", self._data.remarks),
            Column("File", lambda file: file[1].path.name),
        )
        self.files.selectRow(0) if files else self.player.clear("Nothing was recorded on this day.")

    def _preview(self, file: File) -> None:
        each, recording = file
        self.player.load(each.reel, each.camera.name, self.pilot.study.zone, recording.start)

    def _choose_files(self) -> None:
        choose_paths(self, "Add video files", self.take, mode=QFileDialog.FileMode.ExistingFiles)

    def _choose_folder(self) -> None:
        choose_folder(self, "Add a folder of footage", lambda folder: self.take([folder]))

    def take(self, paths: list[Path]) -> None:
        def read(progress: Progress) -> Callable[[], Form]:
            return partial(IntakeForm, self.pilot, paths, probe_files(paths, None, progress))

        with_progress(self.pilot.window, "Reading footage…", read, lambda make: make().open())

    def _scan(self) -> None:
        """It may take hours, so the rest of the window stays in use."""
        if self._scan_job:
            self._scan_job.stop()
            return

        def scan(progress: Progress) -> Outcome:
            with self.pilot.study.again() as study:
                return scan_study(study, progress)

        def report(outcome: Outcome) -> None:
            self.pilot.announced.emit(" ".join([outcome.summary(), *list(outcome.problems.values())[:1]]))

        self._scan_job = job = Job(self, scan, report)
        job.progressed.connect(self._show_scan)
        job.finished.connect(self._scan_ended)
        self._show_scan(0, 1)

    def _show_scan(self, done: int, total: int) -> None:
        self._scan_bar.setRange(0, total)
        self._scan_bar.setValue(done)
        self._scan_bar.show()
        self._scan_button.setText(f"Stop scanning ({done * 100 // total}%)")

    def _scan_ended(self) -> None:
        self._scan_job = None
        self._scan_bar.hide()
        self._scan_button.setText("Scan for fast review")

    def _review_file(self) -> None:
        if file := self.files.current:
            self._review(file[0], file[1].start, file[1].end)

    def _review(self, each: CameraTime, start: int, end: int) -> None:
        self.player.pause()
        self.pilot.work(
            "Queueing footage…",
            lambda study, _: free_review_at(study, each.camera, start, end),
            lambda task: self.pilot.review_wanted.emit(task.id),
        )

    def _rename_camera(self) -> None:
        if file := self.files.current:
            camera = file[0].camera
            dialog = QInputDialog(self)
            dialog.setWindowTitle("Rename the camera")
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setLabelText("Name")
            dialog.setTextValue(camera.name)
            dialog.textValueSelected.connect(
                lambda name: self.pilot.work("Renaming…", lambda study, _: rename_camera(study, camera, name))
            )
            dialog.open()

    def _remove(self, *, whole_camera: bool) -> None:
        if file := self.files.current:
            camera = file[0].camera
            files = file[0].recordings if whole_camera else [file[1]]
            question = f"Remove {counted(len(files), 'file')} of '{camera.name}' from the study?"
            remove = {
                "Remove": lambda: self.pilot.work(
                    "Removing…", lambda study, _: remove_recordings(study, camera, files)
                )
            }
            ask(self, f"{question} Nothing is deleted from the disk.", remove)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def shutdown(self) -> None:
        self.player.shutdown()
