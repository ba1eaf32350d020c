"""What a report says, apart from how it is set."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from zoneinfo import ZoneInfo

import pandas as pd

from labelling import clocks
from labelling.standard import Standard, current_standard, standard_version
from labelling.study import Study
from metrics.evaluation import Evaluation, Hours
from metrics.scoring import AlertOutcome, EventOutcome, Tally

LONGEST_LIST = 200
"""Beyond this many rows, a list goes on in the CSV files."""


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


def build_report(study: Study, evaluations: Sequence[Evaluation]) -> Report:
    reviewed = pd.concat([each.evidence.reviewed for each in evaluations])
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
