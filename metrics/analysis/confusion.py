"""What each kind of event was taken for, and why each miss was missed.

Conventions
-----------
- A row is what happened and a column what the system said. The last of each is "nothing".
- A type's row adds up to its counted events. A false alarm that stands for an event of another type is shown
  in that event's row, and not again under "nothing".
- Nothing happened and nothing was said cannot be counted: time does not come in items.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics.analysis.selection import Selection, outcome_rows
from metrics.scoring import AlertOutcome, EventOutcome, MissReason, Scorecard
from metrics.scoring.arrays import NONE, look_up

NOTHING = "nothing"


@dataclass(frozen=True)
class ConfusionRow:
    name: str
    said: tuple[Selection | None, ...]

    @property
    def counts(self) -> list[int | None]:
        return [None if each is None else each.size for each in self.said]


@dataclass(frozen=True)
class Confusion:
    rows: tuple[ConfusionRow, ...]

    def cells(self, row: ConfusionRow) -> dict[str, str]:
        said = [*(f"Alerted as {each.name}" for each in self.rows[:-1]), "Not alerted"]
        counts = ("–" if count is None else f"{count:,}" for count in row.counts)
        return {"What happened": row.name, **dict(zip(said, counts, strict=True))}

    def to_json(self) -> dict[str, Any]:
        return {"labels": [each.name for each in self.rows], "matrix": [each.counts for each in self.rows]}


def confusion(scorecard: Scorecard) -> Confusion:
    outcomes, types = scorecard.outcomes, scorecard.evidence.type_names
    rows, false = [], []
    for number, (name, trial) in enumerate(scorecard.trials.items()):
        events = trial.counted.row
        said = look_up(types.of["alerts"], outcomes.mistaken_for[events])
        said[outcomes.of_event[events] == EventOutcome.DETECTED.code] = number
        cells = [
            Selection(f"{name}, alerted as {other}", events[said == column])
            for column, other in enumerate(types.shown)
        ]
        rows.append(ConfusionRow(name, (*cells, Selection(f"{name}, not alerted", events[said == NONE]))))
        alerts = outcome_rows(scorecard, name, AlertOutcome.FALSE_ALARM).alerts
        unexplained = alerts[~np.isin(alerts, outcomes.mistaken_for)]
        false.append(Selection(f"{NOTHING}, alerted as {name}", alerts=unexplained))
    return Confusion((*rows, ConfusionRow(NOTHING, (*false, None))))


@dataclass(frozen=True)
class Misses:
    reason: str
    rows: Selection

    def cells(self) -> dict[str, str]:
        return {"Why it was missed": self.reason, "Events": f"{len(self.rows.events):,}"}


def miss_reasons(scorecard: Scorecard, type: str) -> list[Misses]:
    """Every reason, the commonest first."""
    events = scorecard.trials[type].counted.row
    reasons = scorecard.events["reason"].cat.codes.to_numpy()[events]
    found = [
        Misses(each.value, Selection(f"Missed: {each}", events[reasons == each.code])) for each in MissReason
    ]
    return sorted(found, key=lambda each: -len(each.rows.events))
