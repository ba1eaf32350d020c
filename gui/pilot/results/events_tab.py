"""The misses and false alarms, each with its footage."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QSizePolicy

from gui.pilot.page import Pilot
from gui.pilot.results.correcting import CorrectionForm
from gui.pilot.results.result import Result, Tab
from gui.pilot.results.saving import save_clip, save_still
from gui.player.player import Player
from gui.player.timeline import Band, Lane, Marks, Timeline
from gui.rows import Column, Rows
from gui.theme import DARK
from gui.widgets import button, column, frame, halves, menu_button, named, refill, row
from labelling.clocks import SECOND, show_time
from labelling.footage.reel import Reel
from labelling.spans import Spans
from metrics.analysis.selection import Selection
from metrics.findings import LISTS, Finding, Findings, finding, on_camera
from metrics.scoring import MissReason, Scorecard

_ALL_CAMERAS = "All cameras"
_COLOURS = {
    "detected": DARK.good,
    "detection": DARK.good,
    "missed": DARK.bad,
    "false alarm": DARK.bad,
    "late": DARK.warn,
}


class EventsTab(Tab[Result]):
    title = "Events"
    every_alert_shown = Signal()

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._zone = pilot.study.zone
        self._correct = button("Correct…", lambda: CorrectionForm(pilot, self.rows.current).open())
        self._correct.setToolTip("Correct this label, or add the one that is missing.")
        self._watched: tuple[Reel, Finding] | None = None
        self._save = menu_button("Save", {"Save a clip…": self._save_clip, "Save a still…": self._save_still})
        self._within: Selection | None = None
        self._lanes_for: tuple[str, str] | None = None
        self._list_chosen = False
        self.chip = button("", lambda: self.show_list(self._listing.currentText(), None))
        self.chip.setToolTip("Show every row again.")
        self.chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.chip.hide()
        self._listing, self._camera = named(QComboBox(), "List"), named(QComboBox(), "Camera")
        self._listing.addItems(list(LISTS))
        self._camera.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.rows, self.player, self._timeline = Rows("Events and alerts"), Player(), Timeline()
        self._listing.activated.connect(self._list)
        self._camera.activated.connect(self._list)
        self.rows.chosen.connect(self._watch)
        self.rows.clicked.connect(lambda: None if self.player.speed else self._watch(self.rows.current))
        self.player.moved.connect(self._timeline.set_playhead)
        self._timeline.seek_requested.connect(self.player.seek)
        self._timeline.mark_clicked.connect(self._watch_mark)
        player = self.player
        for key, action in {
            "Space": player.toggle,
            "J": player.slower,
            "K": player.pause,
            "L": player.faster,
            ",": partial(player.step, -1),
            ".": partial(player.step, 1),
            "Left": partial(player.jump, -2 * SECOND),
            "Right": partial(player.jump, 2 * SECOND),
            "Z": player.cycle_zoom,
            "B": player.cycle_brightness,
        }.items():
            shortcut = QShortcut(QKeySequence(key), self.rows, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(action)
        choices = row(self._listing, self._camera, self._correct, self._save, grow=self._camera)
        listed = frame(column(choices, self.chip, self.rows))
        footage = frame(column(self.player, self._timeline, spacing=0, grow=self.player))
        self.setLayout(column(halves("events", listed, footage, (9, 13))))

    def set_result(self, result: Result) -> None:
        """The rows are ready with the result, so a list can be asked for at once."""
        self._within = None
        self.result = self._waiting = result
        self._catch_up()

    def _work_on(self, result: Result) -> None:
        if not self._list_chosen:
            # The first sight is of something to watch, also when nothing was missed.
            filled = (name for name in LISTS if Findings(result.scorecard, result.type, name, None, None))
            self._listing.setCurrentText(next(filled, ""))
        self._lanes_for, self._list_chosen = None, True
        refill(self._camera, [_ALL_CAMERAS, *result.evaluation.evidence.camera_names.shown])
        self._list()

    def show_list(self, listing: str, within: Selection | None) -> None:
        self._within, self._list_chosen = within, True
        self._listing.setCurrentText(listing)
        self._camera.setCurrentText(_ALL_CAMERAS)
        self._list()
        self.rows.setFocus()

    def _list(self) -> None:
        if self.result is None:
            return
        camera = self._camera.currentText() if self._camera.currentIndex() else None
        listing, within = self._listing.currentText(), self._within
        findings = Findings(self.result.scorecard, self.result.type, listing, camera, within)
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
            self.rows.selectRow(0)
            self.player.pause()
            self.player.seek(
                (findings[0].start + findings[0].end) // 2
                if findings[0].table == "events"
                else findings[0].start
            )
        else:
            self._offer_saving(None)
            self.player.clear("There are none.")

    def _watch_mark(self, key: tuple[str, int]) -> None:
        if self.result:
            self._watch(finding(getattr(self.result.scorecard, key[0]), *key))

    def _watch(self, chosen: Finding) -> None:
        if self.result is None:
            return
        reels = self.result.reels
        reel = reels[chosen.camera]
        start, end = chosen.to_watch
        if self._lanes_for != (chosen.camera, chosen.type):
            self._lanes_for = chosen.camera, chosen.type
            self._timeline.set_thumbnails(reel)
            self._timeline.set_lanes(self._lanes(self.result.scorecard, chosen.camera, chosen.type, reel))
        extent = reel.recorded | Spans([(start, end)])
        self._timeline.set_extent(int(extent.starts[0]), int(extent.ends[-1]), self._zone)
        self._timeline.show_range(start - 4 * SECOND, end + 4 * SECOND)
        self._timeline.select((chosen.table, chosen.position))
        if reel.recorded.crop(chosen.start, max(chosen.end, chosen.start + 1)):
            self.player.load(reel, chosen.camera, self._zone, int(reel.recorded.crop(start, end).starts[0]))
            self._offer_saving((reel, chosen))
            self.player.play_span(self.player.time, int(reel.recorded.crop(start, end).ends[-1]))
        else:
            self._offer_saving(None)
            self.player.clear("The study has no footage of this moment.")
        following = self.rows.items[self.rows.currentIndex().row() + 1 :: len(self.rows.items)]
        self.player.prefetch([(reels[each.camera], each.to_watch[0]) for each in following])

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

    @staticmethod
    def _lanes(scorecard: Scorecard, camera: str, type_name: str, reel: Reel) -> list[Lane]:
        reviewed = scorecard.reviewed(type_name)
        reviewed = reviewed[reviewed["camera"] == camera]
        time = [
            Band(reel.recorded, DARK.line),
            Band(Spans.from_arrays(reviewed["start"], reviewed["end"]), DARK.muted),
        ]
        lanes = [Lane("reviewed", time)]
        events, alerts = (on_camera(scorecard, table, camera) for table in ("events", "alerts"))
        by_overlap = scorecard.by_type[type_name].rules.iou is not None
        for title, table, rows in (
            ("labels", "events", events[events["type"] == type_name]),
            ("alerts", "alerts", alerts[alerts["type"] == type_name]),
            ("other alerts", "alerts", alerts[alerts["type"] != type_name]),
        )[: 3 if (events["reason"] == MissReason.OTHER_TYPE).any() else 2]:
            # Matching by time looks only at when an alert was raised.
            ends = rows["start"] if table == "alerts" and not by_overlap else rows["end"]
            colours = [_COLOURS.get(outcome, DARK.muted) for outcome in rows["outcome"].tolist()]
            lanes.append(
                Lane(title, [Marks(rows["start"], ends, colours, [(table, each) for each in rows.index])])
            )
        return lanes

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()
