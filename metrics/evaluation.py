"""One system against the reference, on one source of evidence. It holds tables only, and no open study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from labelling.errors import Refusal
from labelling.names import name_key
from metrics import wording
from metrics.accounting import Hours
from metrics.alerts.store import Import
from metrics.clocks.lags import lag_warnings
from metrics.doubts import Flaws
from metrics.plan.counting import as_counted
from metrics.plan.estimators import Estimator
from metrics.plan.scope import Sample, Scope
from metrics.plan.sources import Source
from metrics.scoring import Evidence, Rules, Scorecard, Tally, score
from metrics.study_rules import leads
from metrics.systems import System


@dataclass(frozen=True)
class Evaluation:
    system: System
    """With the threshold that is being tested: the plan's, or else the live one."""
    evidence: Evidence
    rules: Mapping[str, Rules]
    hours: Mapping[str, Hours]
    imports: Sequence[Import]
    set_aside: pd.DataFrame
    """Alerts under names that the manager has set aside."""
    doubts: Sequence[str]
    """What is amiss with the evidence, whatever the rules."""
    sample: Sample = field(default_factory=Sample)
    planned: Mapping[str, Rules] = field(default_factory=dict)
    """The rules that a plan fixes, with the threshold."""
    blind: bool = True
    """Whether every edit that was made in knowledge of the alerts is left out."""
    other_reading: Evidence | None = None
    """Where some edits were not blind: the evidence with them if `blind`, or else without."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """What each type is called now, if the plan knows it by another name."""
    flaws: Flaws = field(default_factory=Flaws)
    """What `doubts` rests on, beside the imports, the sample and the evidence."""

    @property
    def scope(self) -> Scope:
        return self.sample.scope

    @property
    def is_whole(self) -> bool:
        """Whether it has both misses and false alarms, as curves, slices and baselines need."""
        return self.scope.source in (Source.SWEEP, Source.FREE) and not self.sample.triggered

    @cached_property
    def scorecard(self) -> Scorecard:
        try:
            scorecard = score(as_counted(self.evidence, self.rules, self.sample), self.rules)
        except Refusal as refusal:
            raise Refusal(f"{self.system.title}: {refusal}") from refusal
        scorecard.by_type = {
            name: Estimator(scorecard, name, self.sample).tally(plain)
            for name, plain in scorecard.by_type.items()
        }
        return scorecard

    def tally(self, type_name: str) -> Tally | None:
        type_name = self.renamed.get(type_name, type_name)
        return next(
            (each for name, each in self.scorecard.by_type.items() if name_key(name) == name_key(type_name)),
            None,
        )

    def estimator(self, type_name: str) -> Estimator:
        return Estimator(self.scorecard, type_name, self.sample)

    @cached_property
    def cautions(self) -> list[str]:
        said = list(self.doubts)
        if any(self.rules.get(name, rules) != rules for name, rules in self.planned.items()):
            said.append(
                "These are not the plan's rules or threshold, so the verdict does not rest on these figures."
            )
        lead_in, lead_out = leads(self.rules.values())
        tasks = (each.task for each in self.sample.selections)
        if any(task.lead_in < lead_in or task.lead_out < lead_out for task in tasks):
            said.append(
                "The rule reaches further than the tasks' lead-in or lead-out, "
                "so some false alarms may have an unseen event."
            )
        said += self.scorecard.rule_warnings()
        return said + lag_warnings(self.scorecard) if self.is_whole else said

    @cached_property
    def _other(self) -> Evaluation | None:
        return replace(self, evidence=self.other_reading, other_reading=None) if self.other_reading else None

    def remarks(self, type_name: str) -> list[str]:
        """What belongs beside one type's headline figures."""
        said = []
        if missed := self.estimator(type_name).missed_in_period():
            said.append(wording.extrapolated(self.scorecard.by_type[type_name], missed))
        if self._other and (other := self._other.tally(type_name)):
            if self.blind:
                said.append(f"With the edits that were not blind: {wording.in_brief(other)}.")
            else:
                said.append(f"Some edits were not blind. Without them: {wording.in_brief(other)}.")
        return said

    def to_json(self, curve: bool = False) -> dict[str, Any]:
        figures = self.scorecard.to_json(curve)
        for name, of_type in figures["by_type"].items():
            if self.sample.triggered or not self.scope.source.gives_recall:
                of_type["missed"] = None
            if missed := self.estimator(name).missed_in_period():
                of_type |= {"missed_in_period": missed.value, "missed_in_period_interval": missed.interval}
        if self._other:
            figures["corrected" if self.blind else "blind"] = self._other.to_json()["by_type"]
        return figures | {"source": self.scope.source, "period": self.scope.period}

    def recall_against(self, other: Evaluation, type_name: str) -> str:
        """Alert clips show no misses, but they do show who catches more."""
        ratio = self.estimator(type_name).recall_against(other.estimator(type_name))
        if ratio.value is None:
            return (
                f"The recall of {self.system.title} and {other.system.title} cannot be compared: "
                f"{ratio.method}."
            )
        return (
            f"{self.system.title} detects {ratio.value:.2f} times as many events as {other.system.title} "
            f"(95% interval {wording.interval(ratio, '{:.2f}'.format)})."
        )

    def scored(self) -> Evaluation:
        """Itself, with the work done now, for a window that must not do it on its own thread."""
        _ = self.scorecard.events, self.scorecard.alerts, self.cautions, self._other and self._other.scorecard
        return self

    def with_rules(self, type_name: str | None = None, **changes: Any) -> Evaluation:
        """The same evidence under another rule, for one type or for all."""
        changed = {
            name: replace(each, **changes) for name, each in self.rules.items() if type_name in (None, name)
        }
        return replace(self, rules={**self.rules, **changed})
