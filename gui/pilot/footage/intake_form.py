"""The preview of footage that is about to be added."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit

from gui.pilot.footage.correction_forms import OVERLAY
from gui.pilot.footage.notices import Notice, Notices
from gui.pilot.forms import Form, NumberBox, ZoneBox, fields
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import STRETCH, button, column, row, say, text
from gui.work import Job, with_progress
from labelling.clocks import has_clock, show_duration, show_time
from labelling.errors import Progress
from labelling.footage.intake import IntakeOptions, Probed, Proposal, accept, probe_files, propose
from labelling.footage.options import GIVE_PATTERN, GIVE_START, GIVE_ZONE, Answer, Query


class IntakeForm(Form):
    def __init__(self, pilot: Pilot, paths: Sequence[Path], probed: Probed) -> None:
        super().__init__(pilot.window, "Add footage", "Add")
        self._pilot, self._paths, self._probed = pilot, paths, probed
        self._proposal: Proposal | None = None
        self._job: Job | None = None
        self._answers: dict[str, Any] = {}
        self.camera = QLineEdit(placeholderText="Read from each file's path")
        self.start = QLineEdit(placeholderText="Read from each path, or such as 2026-06-14 14:05:10")
        self.pattern = QLineEdit(placeholderText="Recognised, or such as {camera}/%Y%m%d_%H%M%S")
        self.pattern.setToolTip(
            "%Y year, %m month, %d day, %H hour, %M minute, %S second, %s epoch time.\n"
            "{camera} is the camera's name, * is anything, and / separates folders."
        )
        self.overlay = QCheckBox(OVERLAY)
        self.overlay.setToolTip("Whoever reviews such footage sees what the system found, and is not blind.")
        self._zone = ZoneBox("", blank=f"The study's ({pilot.study.zone.key})")
        self._zone.setToolTip("The time zone of the times in the files' names.")
        self._fps = NumberBox(1, 1000, blank="not given")
        self._fps.setFixedWidth(110)
        self._fps.show_number(None)
        self._fps.setToolTip("Only raw streams, such as .h264, need one.")
        for editor in (self.camera, self.start, self.pattern):
            editor.textChanged.connect(self._propose)
        self.overlay.toggled.connect(self._propose)
        self._zone.currentTextChanged.connect(self._propose)
        self._fps.valueChanged.connect(self._probe_again)
        self._summary, self._notices = text("", "heading"), Notices()
        self._undo = button("Take back my answers", self._forget_answers)
        self._undo.hide()
        self.new, self._rejects = Rows("New recordings"), Rows("Files left out")
        self._rejects.hide()
        left = fields(("Camera", self.camera), ("First file starts", self.start), ("Pattern", self.pattern))
        right = fields(("Time zone", self._zone), ("Frames a second", self._fps))
        right.addRow(self.overlay)
        options, heading = row(left, right, spacing=24, grow=left), row(self._summary, STRETCH, self._undo)
        self.set_body(
            column(options, heading, self._notices, self.new, self._rejects, spacing=10, grow=self.new)
        )
        self.resize(1120, 660)
        self._propose()

    def _probe_again(self) -> None:
        fps = self._fps.number

        def done(probed: Probed) -> None:
            self._probed = probed
            self._propose()

        with_progress(
            self,
            "Reading footage…",
            lambda progress: probe_files(self._paths, fps, progress),
            done,
            self.refuse,
        )

    def _propose(self) -> None:
        camera, start, pattern = (
            each.text().strip() or None for each in (self.camera, self.start, self.pattern)
        )
        zone = self._zone.zone
        typed = IntakeOptions(camera, start, zone, self._fps.number, pattern, self.overlay.isChecked())
        options = replace(typed, **self._answers)

        def work(progress: Progress) -> Proposal:
            with self._pilot.study.again() as study:
                return propose(study, self._probed, options)

        if self._job:
            self._job.abandon()
        self._undo.setVisible(bool(self._answers))
        self.confirm.setEnabled(False)
        self._job = Job(self, work, self._show, self.refuse)

    def _show(self, proposal: Proposal) -> None:
        self._proposal, zone = proposal, self._pilot.study.zone
        say(self.problem, "")
        self._summary.setText(proposal.summary())
        queries = [*proposal.questions.items(), *proposal.notes.items()]
        self._notices.show_notices([self._notice(query, files) for query, files in queries])
        self.new.show_rows(
            proposal.new,
            Column("Camera", lambda each: each.camera),
            Column(
                "Start",
                lambda each: show_time(each.start, zone, exact=True) if has_clock(each.start) else "no clock",
            ),
            Column("Found by", lambda each: each.how),
            Column("Length", lambda each: show_duration(each.length), numeric=True),
            Column("Picture", lambda each: f"{each.video.width}×{each.video.height} {each.video.codec}"),
            Column("File", lambda each: each.path.name),
        )
        self._rejects.setVisible(bool(proposal.rejects))
        causes = [cause.replace(str(path), path.name) for path, cause in proposal.rejects.items()]
        self._rejects.show_rows(causes, Column("Left out", str))
        self._rejects.fit_height()
        self._rejects.setFixedHeight(min(self._rejects.maximumHeight(), 130))
        self.confirm.setText("Add the rest" if proposal.rejects or proposal.questions else "Add")
        self.confirm.setEnabled(bool(proposal.new or proposal.moved))

    def _notice(self, query: Query, files: Sequence[Path]) -> Notice:
        editors = {GIVE_START: self.start, GIVE_PATTERN: self.pattern, GIVE_ZONE: self._zone}
        answers: dict[str, Callable[[], object]] = {
            each.words: editors[each].setFocus if each in editors else partial(self._answer, each)
            for each in query.answers
        }
        return query.about(files), answers

    def _answer(self, answer: Answer) -> None:
        if zone := answer.changes.get("zone"):
            self._zone.setCurrentIndex(self._zone.findText(zone))
        else:
            self._answers |= answer.changes
            self._propose()

    def _forget_answers(self) -> None:
        self._answers = {}
        self._propose()

    def submit(self) -> None:
        if proposal := self._proposal:
            self.accept()
            announce = self._pilot.announced.emit
            self._pilot.work(
                "Adding footage…",
                lambda study, _: accept(study, proposal),
                lambda _: announce(f"{proposal.summary()}."),
            )
