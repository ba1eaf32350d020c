"""The figures, beside the hours and the rule that they rest on."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QTabWidget

from gui.pilot.page import Page, Pilot
from gui.pilot.results.account_tabs import CamerasTab, FlowTab
from gui.pilot.results.card import Card
from gui.pilot.results.compare_tab import CompareTab
from gui.pilot.results.curve_tab import CurveTab
from gui.pilot.results.events_tab import EventsTab
from gui.pilot.results.figure_tabs import ConfusionTab, FiguresTab
from gui.pilot.results.parts import Cautions
from gui.pilot.results.projection_tab import ProjectionTab
from gui.pilot.results.result import Result, Tab
from gui.pilot.results.rule_bar import RuleBar
from gui.pilot.results.settings_form import SettingsForm
from gui.pilot.results.slices_tab import SlicesTab
from gui.pilot.results.verdict_tab import VerdictTab
from gui.widgets import STRETCH, button, column, named, refill, row, say, tell, text
from labelling.study import Study
from labelling.threads import import_meanwhile
from metrics import wording
from metrics.alerts.mapping import UnmappedNames
from metrics.analysis.conditions import Condition, list_conditions
from metrics.analysis.selection import Selection
from metrics.analysis.settings import Settings
from metrics.evaluation import Evaluation
from metrics.ground import Ground, NothingReviewed, UndeclaredCameras
from metrics.plan.scope import Scope
from metrics.plan.sources import Source
from metrics.plan.state import Sealed
from metrics.scoring import Tally
from metrics.study_rules import set_rules
from metrics.systems import list_systems

_CARDS = {
    "Missed": "Labelled events that no alert detected.",
    "False alarms": "Alerts with no labelled event, for each 24 hours of one camera's reviewed footage.",
    "All events": "The share of labelled events that the system detected.",
    "All alerts": "Of the detections and false alarms, the share that were detections.",
}
"""The list that each card opens, and what its figure means."""


@dataclass(frozen=True)
class Loaded:
    evaluation: Evaluation
    settings: Settings
    conditions: list[Condition]
    scopes: list[Scope]


def _read_labels(of: Study) -> None:
    """They are kept for every connection."""
    with of.again() as study:
        _ = Ground(study).reference


class ResultsPage(Page[Loaded | None]):
    title = "Results"

    def __init__(self, pilot: Pilot) -> None:
        super().__init__(pilot)
        self._loaded: Loaded | None = None
        self._wanted: tuple[str, str, bool | None] = ("", "", None)
        """The system and the scope in the boxes, by title, and whether the blind reading was asked for."""
        self._offered: list[str] = []
        """The systems that loading found, which are on offer also when the chosen one cannot be scored."""
        self._tried: dict[str, dict[str, Any]] = {}
        """For each type, a threshold or a plan's rule that is being tried, and is not saved."""
        self._rows_on_arrival: dict[str, tuple[str, Selection]] = {}
        """By system, rows to list once it has loaded."""
        self.systems, self.types = named(QComboBox(), "System"), named(QComboBox(), "Event type")
        self.scopes, self.reading = named(QComboBox(), "Evidence"), named(QComboBox(), "Labels")
        self.reading.addItems(["Blind", "Corrected"])
        for place, box in enumerate((self.systems, self.types, self.scopes, self.reading), 1):
            box.hide()
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(240)
            self.header.insertWidget(place, box)
        self._scope = text("Exploratory: this footage only", "warn")
        self.header.addWidget(self._scope)
        self._settings = button("Settings…", lambda: SettingsForm(pilot).open())
        self.header.addWidget(self._settings)
        self.systems.currentIndexChanged.connect(self._forget_tries)
        self.scopes.currentIndexChanged.connect(self._forget_tries)
        self.reading.activated.connect(self._choose_reading)
        self.types.currentIndexChanged.connect(self._show_result)

        self.cards = [Card() for _ in _CARDS]
        for card, listing in zip(self.cards, _CARDS, strict=True):
            card.setToolTip(f"{_CARDS[listing]} Click to watch them.")
            card.clicked.connect(partial(self._show_rows, listing, None))
        self._cautions, self._remarks = Cautions(), text("", "muted", wrap=True)
        self.rule = RuleBar()
        self.rule.changed.connect(self._change_rule)
        self._back_to_live = button("Back to live", self._forget_tries)
        self._back_to_live.setToolTip("Stop trying another threshold or rule.")
        self._back_to_live.hide()
        self.events = EventsTab(pilot)
        self.events.every_alert_shown.connect(self._record_look_at_all)
        self.verdict, flow = VerdictTab(pilot), FlowTab()
        self.curve, compare = CurveTab(pilot.theme), CompareTab(pilot)
        self.curve.previewed.connect(self._show_tally)
        self.curve.chosen.connect(lambda threshold: self._change_rule({"threshold": threshold}))
        compare.rivals_rows_wanted.connect(self._show_rivals_rows)
        self._tabs: list[Tab[Any]] = [
            self.events,
            self.verdict,
            FiguresTab(),
            self.curve,
            SlicesTab(pilot),
            ConfusionTab(),
            compare,
            ProjectionTab(pilot.theme),
            CamerasTab(),
            flow,
        ]
        self._compare, self._for_any_source = compare, (self.events, flow)
        self.tab_widget = QTabWidget()
        for tab in self._tabs:
            tab.setContentsMargins(0, 10, 0, 0)
            tab.rows_wanted.connect(self._show_rows)
            self.tab_widget.addTab(tab, tab.title)
        rule_row = row(self.rule, self._back_to_live, STRETCH)
        self.set_body(
            column(
                self._cautions,
                row(*self.cards, spacing=12),
                self._remarks,
                rule_row,
                self.tab_widget,
                spacing=10,
                grow=self.tab_widget,
            )
        )

    def load(self, study: Study) -> Loaded | None:
        if not list_systems(study):
            self._offered = []
            return None
        title, scope_title, blind = self._wanted
        ground = Ground(study)
        scope = (
            next((each for each in ground.scopes if each.title == scope_title), None) or ground.choose_scope()
        )
        systems = ground.systems(None, scope.period)
        self._offered = [each.title for each in systems]
        system = next((each for each in systems if each.title == title), systems[0])
        # Reading and scoring the alerts leave Python's lock free for the labels and for scipy.
        with ThreadPoolExecutor(1) as beside:
            beside.submit(_read_labels, study)
            ground.alerts(system)
        evaluation = ground.evaluate(system, scope, blind=blind)
        import_meanwhile("metrics.distributions")
        for type_name, changes in self._tried.items():
            evaluation = evaluation.with_rules(type_name, **changes)
        ground.record_look("results", [evaluation])
        return Loaded(
            evaluation.scored(),
            ground.settings(scope),
            list_conditions(study),
            ground.scopes,
        )

    def show_data(self, data: Loaded | None) -> None:
        self._loaded = data
        if data is None:
            self._point_to(
                "Alerts", "There are no alerts yet", "Results need reviewed footage and a system's alerts."
            )
            return
        self._show_choices(True)
        evaluation = data.evaluation
        refill(self.scopes, [each.title for each in data.scopes], evaluation.scope.title)
        self.scopes.setVisible(data.scopes != [Scope()])
        self.scopes.setToolTip(evaluation.scope.source.limits)
        self._scope.setVisible(evaluation.scope.source is Source.FREE)
        self._scope.setToolTip(wording.SCOPE)
        self.reading.setVisible(evaluation.other_reading is not None)
        self.reading.setCurrentIndex(0 if evaluation.blind else 1)
        self._back_to_live.setText("Back to the plan" if evaluation.planned else "Back to live")
        for place, tab in enumerate(self._tabs):
            self.tab_widget.setTabVisible(place, self._suits(tab, evaluation))
        refill(self.types, data.evaluation.rules)
        self._show_result()

    def _suits(self, tab: Tab[Any], evaluation: Evaluation) -> bool:
        if tab is self.verdict:
            return evaluation.scope.period == "test"
        compares_clips = tab is self._compare and evaluation.scope.source is Source.CLIPS
        return evaluation.is_whole or compares_clips or tab in self._for_any_source

    def show_refusal(self, refusal: Exception) -> None:
        if isinstance(refusal, UnmappedNames):
            self._point_to("Alerts", "Say what the system's names mean", str(refusal))
        elif isinstance(refusal, Sealed):
            self._point_to("Plan", "The results are sealed", str(refusal))
        elif isinstance(refusal, UndeclaredCameras):
            self._point_to("Footage", "Say how the cameras record", str(refusal))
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
        refill(self.systems, self._offered)
        self.systems.setVisible(bool(self._offered))
        for each in (self.types, self.scopes, self.reading, self._scope, self._settings):
            each.setVisible(shown)

    def _show_result(self) -> None:
        if self._loaded is None or self.busy or not self.types.count():
            return
        loaded, evaluation = self._loaded, self._loaded.evaluation
        result = Result(evaluation, self.types.currentText(), loaded.settings, loaded.conditions)
        self.subtitle.setText(wording.rests_on(result.tally))
        self._cautions.show_cautions(evaluation.cautions)
        say(self._remarks, "\n".join(evaluation.remarks(result.type)))
        self._show_tally(result.tally)
        live = replace(result.tally.rules, threshold=evaluation.system.threshold)
        self._back_to_live.setVisible(result.tally.rules != evaluation.planned.get(result.type, live))
        for tab in self._tabs:
            tab.set_result(result)
        if wanted := self._rows_on_arrival.pop(evaluation.system.title, None):
            self._show_rows(*wanted)

    def _show_tally(self, tally: Tally) -> None:
        for card, headline in zip(self.cards, wording.headlines(tally), strict=True):
            card.show_headline(headline)
        self.rule.show_rules(tally.rules)

    def _show_rows(self, listing: str, within: Selection | None, *_: object) -> None:
        self.events.show_list(listing, within)
        self.tab_widget.setCurrentWidget(self.events)
        self.events.rows.setFocus()

    def _show_rivals_rows(self, system: str, listing: str, within: Selection) -> None:
        self._rows_on_arrival = {system: (listing, within)}
        self.systems.setCurrentIndex(self.systems.findText(system))

    def _forget_tries(self) -> None:
        self._tried, self._wanted = (
            {},
            (self.systems.currentText(), self.scopes.currentText(), self._wanted[2]),
        )
        self.refresh(force=True)

    def _choose_reading(self, position: int) -> None:
        self._wanted = (self.systems.currentText(), self.scopes.currentText(), position == 0)
        self.refresh(force=True)

    def _record_look_at_all(self) -> None:
        if loaded := self._loaded:
            system = loaded.evaluation.system
            self.pilot.work(
                "Logging the look…", lambda study, _: Ground(study).record_look_at_all("results", system)
            )

    def _change_rule(self, values: dict[str, Any]) -> None:
        if self._loaded is None:
            return
        evaluation, name = self._loaded.evaluation, self.types.currentText()
        was, wanted = evaluation.rules[name], replace(evaluation.rules[name], **values)
        if name in evaluation.planned:
            self._tried = self._tried | {name: asdict(wanted)}
        elif wanted.threshold != was.threshold:
            self._tried = self._tried | {name: {"threshold": wanted.threshold}}
        saved = name not in evaluation.planned and replace(wanted, threshold=None) != replace(
            was, threshold=None
        )
        # The alerts are in memory already, so only the matching is done again.
        self._loaded = loaded = replace(self._loaded, evaluation=evaluation.with_rules(name, **values))

        def score_again(_: object = None) -> None:
            if self._loaded is loaded:
                self.show_later(lambda _: replace(loaded, evaluation=loaded.evaluation.scored()))

        def refused(refusal: Exception) -> None:
            tell(self, str(refusal))
            self.refresh(force=True)

        if saved:
            self.pilot.work("Saving…", lambda study, _: set_rules(study, name, wanted), score_again, refused)
        else:
            score_again()

    def shutdown(self) -> None:
        self.events.player.shutdown()
