"""The system against the plan's pass marks."""

from gui.pilot.page import Pilot
from gui.pilot.results.result import Result, Tab
from gui.rows import Column, Rows
from gui.widgets import STRETCH, column, say, scrolling, text
from metrics.ground import Ground
from metrics.plan.verdict import Finding, Verdict, judge

_ROLES = {Finding.PASS: "good", Finding.FAIL: "bad", Finding.INCONCLUSIVE: "warn"}


class VerdictTab(Tab[Verdict]):
    title = "Verdict"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self.finding, self._why = text("Working it out…", "figure"), text(wrap=True)
        self._checks, self._reservations = Rows("Pass marks"), text("", "warn", wrap=True)
        self._checks.hide()
        self.setLayout(
            column(
                scrolling(
                    column(self.finding, self._why, self._checks, self._reservations, STRETCH), "The verdict"
                )
            )
        )

    def work_out(self, result: Result) -> Verdict:
        with self._pilot.study.again() as study:
            ground = Ground(study)
            verdict = judge(ground, result.evaluation.system)
            ground.record_look("results", verdict.evaluations.values())
        return verdict

    def show_data(self, data: Verdict) -> None:
        self.finding.setText(data.finding.capitalize())
        say(self._why, data.finding.meaning, _ROLES[data.finding])
        self._checks.show_rows(
            data.checks,
            Column("Figure", lambda each: each.title),
            Column("Pass mark", lambda each: each.wanted),
            Column("Measured, with its 95% interval", lambda each: each.measured),
            Column("From", lambda each: each.source.words if each.source else "Outages"),
            Column("Finding", lambda each: each.finding),
        )
        self._checks.fit_height()
        self._checks.show()
        say(self._reservations, "\n".join(data.reservations))
