"""The tabs that break a result down: by camera, and by where the time and the alerts went."""

from gui.pilot.results.result import Result, Tab
from gui.rows import Column, Rows
from gui.widgets import column, row
from labelling.clocks import show_duration
from metrics import wording


class CamerasTab(Tab):
    title = "Cameras by day"

    def __init__(self) -> None:
        super().__init__()
        self._cameras, self._days = Rows("By camera"), Rows("By camera and day")
        for rows in (self._cameras, self._days):
            rows.opened.connect(
                lambda each: self.rows_wanted.emit("Missed" if each.missed else "False alarms", each.camera)
            )
            rows.setToolTip("Double-click a row to watch its misses and false alarms.")
        self.setLayout(row(self._cameras, self._days, spacing=12))

    def show_result(self, result: Result) -> None:
        camera = Column("Camera", lambda each: each.camera)
        counts = (
            Column("Reviewed", lambda each: wording.hours(each.hours), numeric=True),
            Column("Missed", lambda each: f"{each.missed:,} of {each.events:,}", numeric=True),
            Column("False alarms", lambda each: f"{each.false_alarms:,}", numeric=True),
        )
        rate = Column(
            "False alarms a day", lambda each: wording.number(each.false_alarms_per_day), numeric=True
        )
        self._cameras.show_rows(
            list(result.scorecard.by_camera(result.type).itertuples()), camera, *counts, rate
        )
        days = list(result.scorecard.by_camera_day(result.type).dropna(subset="day").itertuples())
        self._days.setVisible(bool(days))
        self._days.show_rows(
            days,
            camera,
            Column("Day", lambda each: f"{each.day:%a} {each.day.day} {each.day:%b %Y}"),
            *counts,
        )


class FlowTab(Tab):
    title = "Hours and alerts"

    def __init__(self) -> None:
        super().__init__()
        self._hours, self._alerts = Rows("Where the time went"), Rows("What became of the alerts")
        self._alerts.opened.connect(lambda _: self.rows_wanted.emit("All alerts", None))
        self.setLayout(column(row(self._hours, self._alerts, spacing=12)))

    def show_result(self, result: Result) -> None:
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
