"""The misses and false alarms, each with its footage."""

from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from gui.pilot.page import Pilot
from gui.pilot.player_keys import bind_player_keys
from gui.pilot.results.correcting import CorrectionForm
from gui.pilot.results.lanes import result_lanes
from gui.pilot.results.result import Result, Tab
from gui.pilot.results.saving import save_clip, save_still
from gui.player.player import Player
from gui.player.timeline import Lane, Timeline
from gui.rows import Column, Rows
from gui.widgets import button, column, frame, halves, menu_button, named, refill, row
from gui.work import Job
from labelling.clocks import SECOND, show_time
from labelling.errors import Progress
from labelling.footage.catalogue import Reels
from labelling.footage.reel import Reel
from labelling.spans import Spans
from metrics.analysis.selection import Selection
from metrics.findings import LISTS, Finding, Findings, finding

_ALL_CAMERAS = "All cameras"


@dataclass(frozen=True)
class _Scene:
    """What it takes to watch the rows of one camera and type."""

    of: tuple[Result, str, str]
    reel: Reel
    lanes: list[Lane]


class EventsTab(Tab[tuple[str, Findings]]):
    title = "Events"
    every_alert_shown = Signal()

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._study, self._zone = pilot.study, pilot.study.zone
        self._correct = button("Correct…", lambda: CorrectionForm(pilot, self.rows.current).open())
        self._correct.setToolTip("Correct this label, or add the one that is missing.")
        self._watched: tuple[Reel, Finding] | None = None
        self._save = menu_button("Save", {"Save a clip…": self._save_clip, "Save a still…": self._save_still})
        self._asked: tuple[str, str | None, Selection | None] = "", None, None
        """The list, the camera and the selection."""
        self._scene: _Scene | None = None
        self._reels: dict[str, Reel] = {}
        self._scene_job: Job | None = None
        self.chip = button("", lambda: self.show_list(self._listing.currentText(), None))
        self.chip.setToolTip("Show every row again.")
        self.chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chip.hide()
        self._listing, self._camera = named(QComboBox(), "List"), named(QComboBox(), "Camera")
        self._listing.addItems(list(LISTS))
        self._camera.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.rows, self.player, self._timeline = Rows("Events and alerts"), Player(), Timeline()
        self._listing.activated.connect(self._choose_list)
        self._camera.activated.connect(self._choose_list)
        self.rows.chosen.connect(self._watch)
        self.rows.clicked.connect(lambda: None if self.player.speed else self._watch(self.rows.current))
        self.player.moved.connect(self._timeline.set_playhead)
        self._timeline.seek_requested.connect(self.player.seek)
        self._timeline.mark_clicked.connect(self._watch_mark)
        bind_player_keys(self.rows, self.player)
        choices = row(self._listing, self._camera, self._correct, self._save, grow=self._camera)
        listed = frame(column(choices, self.chip, self.rows))
        footage = frame(column(self.player, self._timeline, spacing=0, grow=self.player))
        self.setLayout(column(halves("events", listed, footage, (9, 13))))

    def set_result(self, result: Result) -> None:
        listing, camera, _ = self._asked
        cameras = result.evaluation.evidence.camera_names.shown
        self._asked, self._reels = (listing, camera if camera in list(cameras) else None, None), {}
        super().set_result(result)

    def show_list(self, listing: str, within: Selection | None, camera: str | None = None) -> None:
        self._asked = listing, camera, within
        self.work_again()

    def _choose_list(self) -> None:
        camera = self._camera.currentText() if self._camera.currentIndex() else None
        self.show_list(self._listing.currentText(), self._asked[2], camera)

    def work_out(self, result: Result) -> tuple[str, Findings]:
        listing, camera, within = self._asked
        # The first sight is of something to watch, also when nothing was missed.
        filled = (name for name in LISTS if Findings(result.scorecard, result.type, name))
        listing = listing or next(filled, "Missed")
        return listing, Findings(result.scorecard, result.type, listing, camera, within)

    def show_data(self, data: tuple[str, Findings]) -> None:
        assert self.result
        (listing, findings), (_, camera, within) = data, self._asked
        self._asked = listing, camera, within
        self._listing.setCurrentText(listing)
        cameras = self.result.evaluation.evidence.camera_names.shown
        refill(self._camera, [_ALL_CAMERAS, *cameras], camera or _ALL_CAMERAS)
        if findings.beyond_scored_time:
            self.every_alert_shown.emit()
        self._correct.setEnabled(bool(findings))
        self.chip.setVisible(within is not None)
        self.chip.setText(f"{within.title}   ×".replace("&", "&&") if within else "")
        self.rows.show_rows(
            findings,
            Column("Camera", lambda each: each.camera),
            Column("Time", lambda each: show_time(each.start, self._zone)),
            Column("Outcome", lambda each: each.what),
        )
        self._timeline.setVisible(bool(findings))
        if findings:
            with QSignalBlocker(self.rows):
                self.rows.selectRow(0)
            self._watch(findings[0], play=False)
        else:
            self._drop_scene_job()
            self.player.clear("There are none.")

    def _watch_mark(self, key: tuple[str, int]) -> None:
        if self.result:
            self._watch(finding(getattr(self.result.scorecard, key[0]), *key))

    def _drop_scene_job(self) -> None:
        self._offer_saving(None)
        if self._scene_job:
            self._scene_job.abandon()

    def _watch(self, chosen: Finding, *, play: bool = True) -> None:
        """Its camera's recordings and lanes are read off the UI thread, and the next row's recordings too."""
        if (result := self.result) is None:
            return
        self._drop_scene_job()
        following = self.rows.items[self.rows.currentIndex().row() + 1 :: len(self.rows.items)]
        wanted, scene, known = (result, chosen.camera, chosen.type), self._scene, self._reels

        def load(_: Progress) -> tuple[_Scene, dict[str, Reel]]:
            with self._study.again() as study:
                reels = Reels(study)
                reels.update(known)
                near = {each.camera: reels[each.camera] for each in (chosen, *following)}
            reel = near[chosen.camera]
            if scene and scene.of == wanted:
                return scene, near
            return _Scene(
                wanted, reel, result_lanes(result.scorecard, chosen.camera, chosen.type, reel)
            ), near

        def show(loaded: tuple[_Scene, dict[str, Reel]]) -> None:
            self._scene, self._reels = loaded
            if self._scene is not scene:
                self._timeline.set_thumbnails(self._scene.reel)
                self._timeline.set_lanes(self._scene.lanes)
            self._show_footage(self._scene.reel, chosen, play and self.isVisible())
            self.player.prefetch([(self._reels[each.camera], each.to_watch[0]) for each in following])

        self._scene_job = Job(self, load, show)

    def _show_footage(self, reel: Reel, chosen: Finding, play: bool) -> None:
        start, end = chosen.to_watch
        extent = reel.recorded | Spans([(start, end)])
        self._timeline.set_extent(int(extent.starts[0]), int(extent.ends[-1]), self._zone)
        self._timeline.show_range(start - 4 * SECOND, end + 4 * SECOND)
        self._timeline.select((chosen.table, chosen.position))
        if not reel.recorded.crop(chosen.start, max(chosen.end, chosen.start + 1)):
            self.player.clear("The study has no footage of this moment.")
            return
        recorded = reel.recorded.crop(start, end)
        self.player.load(reel, chosen.camera, self._zone, int(recorded.starts[0]))
        self._offer_saving((reel, chosen))
        if play:
            self.player.play_span(self.player.time, int(recorded.ends[-1]))
        else:
            self.player.seek((chosen.start + chosen.end) // 2 if chosen.table == "events" else chosen.start)

    def _offer_saving(self, watched: tuple[Reel, Finding] | None) -> None:
        self._watched = watched
        self._save.setEnabled(watched is not None)

    def _save_clip(self) -> None:
        if self._watched:
            save_clip(self, *self._watched, self._zone)

    def _save_still(self) -> None:
        if self._watched:
            self.player.pause()
            save_still(self, *self._watched, self._zone, self.player.time)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()
