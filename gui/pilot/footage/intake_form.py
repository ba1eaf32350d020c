"""The preview of footage that is about to be added."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from gui.pilot.forms import Form, NumberBox, fields, zone_box
from gui.pilot.page import Pilot
from gui.rows import Column, Rows
from gui.widgets import column, row, say, text
from gui.work import Job, with_progress
from labelling.clocks import has_clock, show_duration, show_time
from labelling.errors import Progress
from labelling.footage.intake import IntakeOptions, Probed, Proposal, accept, probe_files, propose


class IntakeForm(Form):
    def __init__(self, pilot: Pilot, paths: Sequence[Path], probed: Probed) -> None:
        super().__init__(pilot.window, "Add footage", "Add")
        self._pilot, self._paths, self._probed = pilot, paths, probed
        self._proposal: Proposal | None = None
        self._job: Job | None = None
        self.camera = QLineEdit(placeholderText="Read from each file's path")
        self.start = QLineEdit(placeholderText="Read from each path, or such as 2026-06-14 14:05:10")
        self._zone = zone_box(pilot.study.zone.key)
        self._fps = NumberBox(1, 1000, blank="not given")
        self._fps.setFixedWidth(110)
        self._fps.show_number(None)
        self._fps.setToolTip("Only raw streams, such as .h264, need one.")
        self.camera.textChanged.connect(self._propose)
        self.start.textChanged.connect(self._propose)
        self._zone.currentIndexChanged.connect(self._propose)
        self._fps.valueChanged.connect(self._probe_again)
        self._summary = text("", "heading")
        self._new, self._rejects = Rows("New recordings"), Rows("Files left out")
        self._rejects.setMaximumHeight(130)
        self._rejects.hide()
        left = fields(("Camera", self.camera), ("First file starts", self.start))
        options = row(
            left,
            fields(("Zone of the names", self._zone), ("Frames a second", self._fps)),
            spacing=24,
            grow=left,
        )
        self.set_body(column(options, self._summary, self._new, self._rejects, spacing=10, grow=self._new))
        self.resize(960, 620)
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
        typed = (self.camera.text().strip() or None, self.start.text().strip() or None)
        options = IntakeOptions(*typed, self._zone.currentText(), self._fps.number)

        def work(progress: Progress) -> Proposal:
            with self._pilot.study.again() as study:
                return propose(study, self._probed, options)

        if self._job:
            self._job.abandon()
        self.confirm.setEnabled(False)
        self._job = Job(self, work, self._show, self.refuse)

    def _show(self, proposal: Proposal) -> None:
        self._proposal, zone = proposal, self._pilot.study.zone
        say(self.problem, "")
        self._summary.setText(proposal.summary())
        self._new.show_rows(
            proposal.new,
            Column("Camera", lambda each: each.camera),
            Column(
                "Start",
                lambda each: show_time(each.start, zone, exact=True) if has_clock(each.start) else "no clock",
            ),
            Column("Length", lambda each: show_duration(each.video.length), numeric=True),
            Column("Picture", lambda each: f"{each.video.width}×{each.video.height} {each.video.codec}"),
            Column("File", lambda each: each.path.name),
        )
        self._rejects.setVisible(bool(proposal.rejects))
        causes = [cause.replace(str(path), path.name) for path, cause in proposal.rejects.items()]
        self._rejects.show_rows(causes, Column("Left out", str))
        self.confirm.setText("Add the rest" if proposal.rejects else "Add")
        self.confirm.setEnabled(bool(proposal.new or proposal.moved))

    def submit(self) -> None:
        if proposal := self._proposal:
            self.accept()
            announce = self._pilot.announced.emit
            self._pilot.work(
                "Adding footage…",
                lambda study, _: accept(study, proposal),
                lambda _: announce(f"{proposal.summary()}."),
            )
