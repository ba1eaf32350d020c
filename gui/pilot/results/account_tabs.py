"""The tabs that break a result down: by camera, and by where the time and the alerts went."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from gui.pilot.results.parts import heading_under_cursor
from gui.pilot.results.result import Result, Tab
from gui.rows import Column, Rows
from gui.widgets import column, row
from labelling.clocks import show_duration
from labelling.names import natural_order
from metrics import wording
from metrics.analysis.selection import camera_rows, outcome_rows


class CamerasTab(Tab[tuple[list[Any], list[Any]]]):
    title = "Cameras by day"

    def __init__(self) -> None:
        super().__init__()
        self._cameras, self._days = Rows("By camera"), Rows("By camera and day")
        for rows in (self._cameras, self._days):
            rows.opened.connect(partial(self._open, rows))
            rows.setToolTip("Double-click a row to watch its misses and false alarms.")
        self.setLayout(row(self._cameras, self._days, spacing=12))

    def _open(self, rows: Rows, each: Any) -> None:
        if self.result:
            name, day = each.camera, getattr(each, "day", None)
            chosen = camera_rows(self.result.scorecard, self.result.type, name, day and day.date())
            on_false_alarms = "False" in heading_under_cursor(rows) or not each.missed
            self.rows_wanted.emit("False alarms" if on_false_alarms else "Missed", chosen)

    def work_out(self, result: Result) -> tuple[list[Any], list[Any]]:
        cameras, days = result.scorecard.by_camera(result.type), result.scorecard.by_camera_day(result.type)

        def in_order(rows: Iterable[Any]) -> list[Any]:
            return sorted(rows, key=lambda each: natural_order(each.camera))

        return in_order(cameras.itertuples()), in_order(days.dropna(subset="day").itertuples())

    def show_data(self, data: tuple[list[Any], list[Any]]) -> None:
        cameras, days = data
        camera = Column("Camera", lambda each: each.camera)
        counts = (
            Column("Reviewed", lambda each: wording.hours(each.hours), numeric=True),
            Column("Missed", lambda each: f"{each.missed:,} of {each.events:,}", numeric=True),
            Column("False alarms", lambda each: f"{each.false_alarms:,}", numeric=True),
        )
        rate = Column(
            "False alarms a day", lambda each: wording.number(each.false_alarms_per_day), numeric=True
        )
        self._cameras.show_rows(cameras, camera, *counts, rate)
        self._days.setVisible(bool(days))
        self._days.show_rows(
            days,
            camera,
            Column("Day", lambda each: f"{each.day:%a} {each.day.day} {each.day:%b %Y}"),
            *counts,
        )


class FlowTab(Tab[Result]):
    title = "Hours and alerts"

    def __init__(self) -> None:
        super().__init__()
        self._hours, self._alerts = Rows("Where the time went"), Rows("What became of the alerts")
        self._alerts.opened.connect(self._open)
        self.setLayout(column(row(self._hours, self._alerts, spacing=12)))

    def _open(self, each: tuple[str, int]) -> None:
        if self.result:
            outcome = wording.ALERT_FLOW.get(each[0])
            chosen = outcome and outcome_rows(self.result.scorecard, self.result.type, outcome)
            self.rows_wanted.emit("All alerts", chosen)

    def work_out(self, result: Result) -> Result:
        return result

    def show_data(self, result: Result) -> None:
        hours, tally = result.evaluation.hours[result.type], result.tally
        self._hours.show_rows(
            [*hours.flow(), ("All footage", hours.footage)],
            Column("Where the time went", lambda each: each[0]),
            Column("", lambda each: show_duration(each[1]), numeric=True),
        )
        self._alerts.show_rows(
            [*wording.alert_flow(tally), ("All alerts", tally.alerts)],
            Column("What became of the alerts", lambda each: each[0]),
            Column("", lambda each: f"{each[1]:,}", numeric=True),
        )
