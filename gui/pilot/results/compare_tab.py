"""A system against the others, against chance and against silence."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from gui.pilot.page import Pilot
from gui.pilot.results.parts import HINT, show_cells
from gui.pilot.results.result import Result, Tab
from gui.rows import Rows
from gui.widgets import STRETCH, column, frame, named, refill, row, say, scrolling, text
from labelling.errors import Refusal
from metrics.analysis.baselines import Baselines, baselines
from metrics.analysis.comparison import Pair, compare, group_cells
from metrics.analysis.selection import Selection
from metrics.ground import Ground

_ALONE = "Import the alerts of another system, or another version, to see who caught what."


@dataclass(frozen=True)
class Compared:
    baselines: Baselines | None
    pairs: list[Pair]
    """The system in view is the first of each."""
    cautions: list[str]


class CompareTab(Tab[Compared]):
    title = "Compare"
    rivals_rows_wanted = Signal(str, str, object)
    """A system's name, and then as `rows_wanted`."""

    def __init__(self, pilot: Pilot) -> None:
        super().__init__()
        self._pilot = pilot
        self._data: Compared | None = None
        self.rivals = named(QComboBox(), "Compare with")
        self.rivals.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.rivals.currentIndexChanged.connect(self._show_pair)
        self.groups, self._baselines = Rows("Who caught what"), Rows("Baselines")
        self.groups.opened.connect(self._open)
        self.difference, self.verdict = text("Working it out…", wrap=True), text("", wrap=True)
        self._accuracy = text("", "muted", wrap=True)
        self.groups.setToolTip(HINT)
        left = (text("Against another system", "heading"), self.rivals, self.difference, self.groups)
        right = (text("Against chance and silence", "heading"), self.verdict, self._baselines, self._accuracy)
        rivals, self._against_chance = (
            frame(column(*each, STRETCH, margin=14), "card") for each in (left, right)
        )
        halves = row(rivals, self._against_chance, spacing=12)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        for waiting in (self.rivals, self.groups, self._baselines):
            waiting.hide()
        self.setLayout(column(scrolling(halves, "The comparison")))

    def work_out(self, result: Result) -> Compared:
        own, rivals, cautions = result.evaluation, [], []
        with self._pilot.study.again() as study:
            ground = Ground(study)
            for rival in ground.systems(None, own.scope.period):
                try:
                    if rival.id != own.system.id:
                        rivals.append(ground.evaluate(rival, own.scope, blind=own.blind))
                        cautions += [f"{rival.title}: {each}" for each in rivals[-1].cautions]
                except Refusal as refusal:
                    cautions.append(f"{rival.title} cannot be scored. {refusal}")
            ground.record_look("results", rivals)
        if not own.scope.source.gives_recall:
            ratios = [own.recall_against(each, result.type) for each in rivals if result.type in each.rules]
            return Compared(None, [], ratios + cautions)
        scorecards = {each.system.title: each.scorecard for each in (own, *rivals)}
        pairs = compare(scorecards, result.type) if len(scorecards) > 1 else []
        ours = [each for each in pairs if each.first == own.system.title]
        return Compared(baselines(result.scorecard, result.type, result.settings), ours, cautions)

    def show_data(self, data: Compared) -> None:
        self._data = data
        refill(self.rivals, [each.title for each in data.pairs])
        self.rivals.setVisible(bool(data.pairs))
        self._show_pair()
        self._against_chance.setVisible(data.baselines is not None)
        if data.baselines is None:
            return
        verdict, *accuracy = data.baselines.sentences()
        say(self.verdict, verdict, "" if data.baselines.beats_chance else "warn")
        say(self._accuracy, " ".join(accuracy))
        show_cells(self._baselines, data.baselines.table(), dict)
        self._baselines.fit_height()
        self._baselines.show()

    @property
    def _pair(self) -> Pair | None:
        return self._data.pairs[self.rivals.currentIndex()] if self._data and self._data.pairs else None

    def _show_pair(self) -> None:
        pair, cautions = self._pair, self._data.cautions if self._data else []
        show_cells(self.groups, [*pair.caught, *pair.false_alarms] if pair else [], group_cells)
        self.groups.fit_height()
        self.groups.setVisible(bool(pair))
        self.difference.setText("\n\n".join([*(pair.sentences() if pair else []), *cautions]) or _ALONE)

    def _open(self, rows: Selection) -> None:
        if (pair := self._pair) and rows is pair.false_alarms[1]:
            self.rivals_rows_wanted.emit(pair.second, "False alarms", rows)
        else:
            self.rows_wanted.emit("False alarms" if len(rows.alerts) else "All events", rows)
