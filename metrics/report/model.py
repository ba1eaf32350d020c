"""What a report says, apart from how it is set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from zoneinfo import ZoneInfo

import pandas as pd

from labelling import clocks
from labelling.standard import Standard, current_standard, standard_version
from labelling.study import Study
from metrics.accounting import Hours
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.measures.section import Section
from metrics.measures.store import Measure, list_measures, measure_section
from metrics.scoring import AlertOutcome, EventOutcome, Tally
from metrics.systems import list_systems

LONGEST_LIST = 200
"""Beyond this many rows, a list goes on in the CSV files."""

_NOTHING_REVIEWED = pd.DataFrame(columns=["camera", "start", "end"])


@dataclass(frozen=True)
class Result:
    """One system on one event type."""

    system: str
    type: str
    tally: Tally
    hours: Hours
    cameras: pd.DataFrame
    misses: pd.DataFrame
    false_alarms: pd.DataFrame


@dataclass(frozen=True)
class MeasuredTable:
    """One table of items, counts or identity."""

    measure: Measure
    section: Section

    @property
    def rows_file(self) -> str | None:
        """Named by kind and number, since a user's name for it may not suit a file."""
        return f"{self.measure.kind}-{self.measure.id}.csv" if len(self.section.rows) else None


@dataclass(frozen=True)
class Report:
    study: str
    synthetic: bool
    zone: ZoneInfo
    issued: int
    software: str
    log_entry: int
    standard: Standard
    standard_version: int
    cameras: int
    period: tuple[int, int] | None
    """Of the reviewed time that has a wall clock."""
    evaluations: Sequence[Evaluation]
    results: Sequence[Result]
    measures: Sequence[MeasuredTable]


def evaluations_to_report(
    study: Study, name: str | None = None, changes: Mapping[str, float] | None = None
) -> list[Evaluation]:
    """A study with no alerts can still be reported, if it has other tables."""
    if name is None and not list_systems(study) and list_measures(study):
        return []
    ground = Ground(study, extras=True)
    evaluations = ground.evaluate_all(name, changes)
    ground.record_look("report", evaluations, every_alert=True)
    return evaluations


def build_report(study: Study, evaluations: Sequence[Evaluation]) -> Report:
    reviewed = pd.concat([each.evidence.reviewed for each in evaluations] or [_NOTHING_REVIEWED])
    dated = reviewed[reviewed["start"] >= clocks.WALL_CLOCK_FROM]
    results = [_result(each, name) for each in evaluations for name in each.scorecard.by_type]
    return Report(
        study=study.name,
        synthetic=study.synthetic,
        zone=study.zone,
        issued=clocks.now(),
        software=version("truthreel"),
        log_entry=study.last_entry(),
        standard=current_standard(study),
        standard_version=standard_version(study),
        cameras=reviewed["camera"].nunique(),
        period=(int(dated["start"].min()), int(dated["end"].max()) - 1) if len(dated) else None,
        evaluations=evaluations,
        results=sorted(results, key=lambda each: each.type.casefold()),
        measures=[MeasuredTable(each, measure_section(study, each)) for each in list_measures(study)],
    )


def _result(evaluation: Evaluation, name: str) -> Result:
    scorecard = evaluation.scorecard

    def listing(rows: pd.DataFrame, outcome: str) -> pd.DataFrame:
        chosen = rows[(rows["type"] == name) & (rows["outcome"] == outcome)]
        return chosen.sort_values(["start", "camera"]).head(LONGEST_LIST)

    return Result(
        evaluation.system.name,
        name,
        scorecard.by_type[name],
        evaluation.hours[name],
        scorecard.by_camera(name),
        listing(scorecard.events, EventOutcome.MISSED),
        listing(scorecard.alerts, AlertOutcome.FALSE_ALARM),
    )
