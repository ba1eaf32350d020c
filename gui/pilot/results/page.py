"""The figures, beside the hours and the rule that they rest on."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QPushButton, QSizePolicy, QTabWidget

from gui.pilot.page import Page, Pilot
from gui.pilot.results.account_tabs import CamerasTab, FlowTab
from gui.pilot.results.compare_tab import CompareTab
from gui.pilot.results.curve_tab import CurveTab
from gui.pilot.results.events_tab import EventsTab
from gui.pilot.results.figure_tabs import ConfusionTab, FiguresTab
from gui.pilot.results.projection_tab import ProjectionTab
from gui.pilot.results.result import Result, Tab
from gui.pilot.results.rule_bar import RuleBar
from gui.pilot.results.settings_form import SettingsForm
from gui.pilot.results.slices_tab import SlicesTab
from gui.widgets import STRETCH, button, column, named, refill, row, say, text
from labelling.cameras import list_cameras
from labelling.footage.catalogue import all_recordings
from labelling.footage.reel import Reel
from labelling.study import Study
from metrics import wording
from metrics.alerts.mapping import UnmappedNames
from metrics.analysis.conditions import Condition, list_conditions
from metrics.analysis.selection import Selection
from metrics.analysis.settings import Settings, load_settings
from metrics.evaluation import Evaluation, NothingReviewed, evaluate
from metrics.scoring import Tally
from metrics.study_rules import set_rules
from metrics.systems import System, list_systems

_CARD_LISTS = ("Missed", "False alarms", "All events", "All alerts")


@dataclass(frozen=True)
class Loaded:
    evaluation: Evaluation
    reels: dict[str, Reel]
    settings: Settings
    conditions: list[Condition]


class Card(QPushButton):
    """A headline figure, which opens the rows behind it."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._caption, self.figure, self._detail = (
            text("", "caption"),
            text("", "figure"),
            text("\n", "muted"),
        )
        layout = column(self._caption, self.figure, self._detail, spacing=2, margin=12)
        self.setLayout(layout)

    def show_headline(self, headline: wording.Headline) -> None:
        self._caption.setText(headline.caption.upper())
        self.figure.setText(headline.figure)
        counts, _, interval = headline.detail.partition("; ")
        self._detail.setText(f"{counts}\n{interval}")
        self.setAccessibleName(f"{headline.caption}: {headline.figure}. {headline.detail}")
        if layout := self.layout():
            self.setFixedHeight(layout.sizeHint().height())


class ResultsPage(Page[Loaded | None]):
    title, icon = "Results", "mdi6.chart-box-outline"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._loaded: Loaded | None = None
        self._system: System | None = None
        self._tried: dict[str, float | None] = {}
        """For each type, a threshold that is being tried in place of the live one."""
        self._rows_on_arrival: dict[str, tuple[str, Selection]] = {}
        """By system, rows to list once it has loaded."""
        self.systems, self.types = named(QComboBox(), "System"), named(QComboBox(), "Event type")
        for place, box in enumerate((self.systems, self.types), 1):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(240)
            self.header.insertWidget(place, box)
        self._scope = text("Exploratory: this footage only", "warn")
        self._scope.setToolTip(wording.SCOPE)
        self.header.addWidget(self._scope)
        self._settings = button("Settings…", lambda: SettingsForm(pilot).open())
        self.header.addWidget(self._settings)
        self.systems.currentIndexChanged.connect(self._forget_tries)
        self.types.currentIndexChanged.connect(self._show_result)

        self.cards = [Card() for _ in _CARD_LISTS]
        for card, listing in zip(self.cards, _CARD_LISTS, strict=True):
            card.clicked.connect(partial(self._show_rows, listing, None))
        self._cautions = text("", "warn", wrap=True)
        self.rule = RuleBar()
        self.rule.changed.connect(self._change_rule)
        self._back_to_live = button("Back to the live threshold", self._forget_tries)
        self.events = EventsTab(pilot.study.zone)
        self.curve, compare = CurveTab(pilot.theme), CompareTab(pilot)
        self.curve.previewed.connect(self._show_tally)
        self.curve.chosen.connect(lambda threshold: self._change_rule({"threshold": threshold}))
        compare.rivals_rows_wanted.connect(self._show_rivals_rows)
        self._tabs: list[Tab[Any]] = [
            self.events,
            FiguresTab(),
            self.curve,
            SlicesTab(pilot),
            ConfusionTab(),
            compare,
            ProjectionTab(pilot.theme),
            CamerasTab(),
            FlowTab(),
        ]
        self.tab_widget = QTabWidget()
        for tab in self._tabs:
            tab.setContentsMargins(0, 10, 0, 0)
            tab.rows_wanted.connect(self._show_rows)
            self.tab_widget.addTab(tab, tab.title)
        self._unweighted = text("", "muted", wrap=True)
        self.tab_widget.currentChanged.connect(self._say_if_unweighted)
        rule_row = row(self.rule, self._back_to_live, STRETCH)
        self.set_body(
            column(
                self._cautions,
                row(*self.cards, spacing=12),
                rule_row,
                self.tab_widget,
                self._unweighted,
                spacing=10,
                grow=self.tab_widget,
            )
        )

    def refresh(self, *, force: bool = False) -> None:
        if self.isVisible():
            systems = list_systems(self.pilot.study)
            refill(self.systems, [each.name for each in systems])
            self.systems.setVisible(bool(systems))
            self._system = systems[self.systems.currentIndex()] if systems else None
        super().refresh(force=force)

    def load(self, study: Study) -> Loaded | None:
        if self._system is None:
            return None
        evaluation = evaluate(study, self._system)
        for type_name, threshold in self._tried.items():
            evaluation = evaluation.with_rules(type_name, threshold=threshold)
        return Loaded(evaluation.scored(), self._reels(study), load_settings(study), list_conditions(study))

    @staticmethod
    def _reels(study: Study) -> dict[str, Reel]:
        recordings = all_recordings(study)
        return {camera.name: Reel(recordings[camera.id]) for camera in list_cameras(study)}

    def show_data(self, data: Loaded | None) -> None:
        self._loaded = data
        if data is None:
            self._point_to(
                "Alerts", "There are no alerts yet", "Results need reviewed footage and a system's alerts."
            )
            return
        self._show_choices(True)
        refill(self.types, data.evaluation.rules)
        self._show_result()

    def show_refusal(self, refusal: Exception) -> None:
        if isinstance(refusal, UnmappedNames):
            self._point_to("Alerts", "Say what the system's names mean", str(refusal))
        elif isinstance(refusal, NothingReviewed):
            self._point_to("Review", "Review some footage first", str(refusal))
        else:
            self._point_to("Alerts", "These alerts cannot be scored", str(refusal))

    def _point_to(self, page: str, heading: str, advice: str) -> None:
        self._show_choices(False)
        self.show_empty(
            heading, advice, button(f"Go to {page}", lambda: self.pilot.page_wanted.emit(page), "primary")
        )

    def _show_choices(self, shown: bool) -> None:
        self.types.setVisible(shown)
        self._scope.setVisible(shown)
        self._settings.setVisible(shown)

    def _show_result(self) -> None:
        if self._loaded is None or self.busy or not self.types.count():
            return
        loaded, evaluation = self._loaded, self._loaded.evaluation
        result = Result(
            evaluation, self.types.currentText(), loaded.reels, loaded.settings, loaded.conditions
        )
        self.subtitle.setText(wording.rests_on(result.tally))
        say(self._cautions, "\n".join(evaluation.cautions))
        self._show_tally(result.tally)
        self._say_if_unweighted()
        self._back_to_live.setVisible(result.tally.rules.threshold != evaluation.system.threshold)
        for tab in self._tabs:
            tab.set_result(result)
        if wanted := self._rows_on_arrival.pop(evaluation.system.name, None):
            self._show_rows(*wanted)

    def _say_if_unweighted(self) -> None:
        if self._loaded and not self.busy:
            plain = self._tabs[self.tab_widget.currentIndex()].unweighted
            say(self._unweighted, wording.UNWEIGHTED * (plain and self._loaded.evaluation.scorecard.weighted))

    def _show_tally(self, tally: Tally) -> None:
        for card, headline in zip(self.cards, wording.headlines(tally), strict=True):
            card.show_headline(headline)
        self.rule.show_rules(tally.rules)

    def _show_rows(self, listing: str, within: Selection | None, *_: object) -> None:
        self.tab_widget.setCurrentWidget(self.events)
        self.events.show_list(listing, within)

    def _show_rivals_rows(self, system: str, listing: str, within: Selection) -> None:
        self._rows_on_arrival = {system: (listing, within)}
        self.systems.setCurrentIndex(self.systems.findText(system))

    def _forget_tries(self) -> None:
        self._tried = {}
        self.refresh(force=True)

    def _change_rule(self, values: dict[str, Any]) -> None:
        if self._loaded is None:
            return
        evaluation, name = self._loaded.evaluation, self.types.currentText()
        was, wanted = evaluation.rules[name], replace(evaluation.rules[name], **values)
        if wanted.threshold != was.threshold:
            self._tried = self._tried | {name: wanted.threshold}
        if replace(wanted, threshold=None) != replace(was, threshold=None):
            set_rules(self.pilot.study, name, wanted)
        # The alerts are in memory already, so only the matching is done again.
        self._loaded = loaded = replace(self._loaded, evaluation=evaluation.with_rules(name, **values))
        self.show_later(lambda _: replace(loaded, evaluation=loaded.evaluation.scored()))

    def shutdown(self) -> None:
        self.events.player.shutdown()
