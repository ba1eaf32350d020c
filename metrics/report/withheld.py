"""What must not leave the study: sealed time, people's names, and for a vendor all trace of its rivals."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from labelling.clocks import SECOND, from_seconds
from labelling.names import name_key
from labelling.reviews.reference import ATTRIBUTE
from labelling.spans import Spans
from labelling.study import Study
from metrics.accounting import SCORED, Hours
from metrics.evaluation import Evaluation
from metrics.plan import sampling
from metrics.plan.scope import CameraSpans, Stratum, by_camera, cores, inside
from metrics.plan.sources import Source
from metrics.scoring import Evidence
from metrics.systems import System

_NOT_IN_THIS_COPY = "Reviewed for another source"


class Disguise:
    """Pseudonyms, in the order in which people first appear, and the names that a vendor may not see."""

    def __init__(self, study: Study, rivals: Iterable[System]) -> None:
        self._people: dict[str, str] = {}
        for role, query in (
            ("Reviewer", "SELECT person FROM reviews_history GROUP BY person ORDER BY min(rowid)"),
            ("Manager", "SELECT person FROM log GROUP BY person ORDER BY min(id)"),
        ):
            keys = dict.fromkeys(name_key(row["person"]) for row in study.rows(query))
            new = [key for key in keys if key not in self._people]
            self._people |= {key: f"{role} {number}" for number, key in enumerate(new, 1)}
        self._hidden = self._people | {name_key(each.name): "another system" for each in rivals}

    def person(self, name: str) -> str:
        return self._people.get(name_key(name), "Someone")

    def in_notes_of(self, sentence: str) -> str:
        """For a sentence of ours that has typed notes in brackets."""
        ours, bracket, rest = sentence.partition("(")
        return ours + bracket + self.in_note(rest)

    def in_note(self, words: str) -> str:
        """For what someone typed, which may name anyone."""
        names = "|".join(map(re.escape, sorted(self._hidden, key=len, reverse=True)))
        # Chinese and Japanese put no space round a name, so only Latin letters and digits extend one.
        whole_name = re.compile(rf"(?<![a-z0-9])(?:{names})(?![a-z0-9])", re.IGNORECASE)
        return whole_name.sub(lambda found: self._hidden.get(name_key(found[0]), "someone"), words)


def without_notes(evaluation: Evaluation) -> Evaluation:
    """Reviewers' notes may name people. Every column helps to settle a tie between two like events, so only
    those stay that the folder will have."""

    def bare(evidence: Evidence) -> Evidence:
        events = evidence.events
        blank = [name for name in events if str(name).startswith(ATTRIBUTE) and events[name].eq("").all()]
        return replace(evidence, events=events.drop(columns=["note", "label", *blank]))

    other = evaluation.other_reading
    return replace(evaluation, evidence=bare(evaluation.evidence), other_reading=other and bare(other))


def own_clips_only(evaluation: Evaluation) -> Evaluation:
    """Without the clips that hold none of this system's alerts. They add nothing to its figures."""
    if evaluation.scope.source is not Source.CLIPS:
        return evaluation
    alerts, sample = evaluation.evidence.alerts, evaluation.sample
    held = {
        camera: set(sampling.alert_tiles(rows.to_numpy()).tolist())
        for camera, rows in alerts.groupby("camera", observed=True)["start"]
    }
    selections = [each for each in sample.selections if each.tile in held.get(each.task.camera.name, ())]
    own = cores(each.task for each in selections)
    strata = [
        Stratum(each.weight, {name: spans & own[name] for name, spans in each.time.items() if name in own})
        for each in sample.strata
    ]

    def cropped(evidence: Evidence) -> Evidence:
        rows = [
            (camera, name, *span)
            for name, of_type in evidence.reviewed.groupby("type", observed=True)
            for camera, spans in by_camera(of_type).items()
            for span in spans & own.get(camera, Spans())
        ]
        reviewed = pd.DataFrame(rows, columns=["camera", "type", "start", "end"])
        return replace(evidence, reviewed=reviewed.astype({"start": "int64", "end": "int64"}))

    evidence, hours = cropped(evaluation.evidence), {}
    for name, account in evaluation.hours.items():
        rows, parts = evidence.reviewed[evidence.reviewed["type"] == name], dict(account.parts)
        scored = int((rows["end"] - rows["start"]).sum())
        parts[_NOT_IN_THIS_COPY] = parts.get(_NOT_IN_THIS_COPY, 0) + parts.get(SCORED, 0) - scored
        hours[name] = Hours(parts | {SCORED: scored})
    return replace(
        evaluation,
        evidence=evidence,
        other_reading=evaluation.other_reading and cropped(evaluation.other_reading),
        hours=hours,
        sample=replace(sample, selections=selections, strata=strata),
    )


def reach(evaluation: Evaluation) -> int:
    """How far an alert may be from its event, under the widest tolerance and clock error that are tried."""
    longest = max((max(r.before, r.after, r.deadline or 0) for r in evaluation.rules.values()), default=0)
    return 2 * from_seconds(longest) + 5 * SECOND


def own_events_only(evaluation: Evaluation, sealed: CameraSpans) -> Evaluation:
    """Any other event would show which footage was drawn for a sealed test, or for a rival's alerts.

    An event stays if it is within the rules' reach of this source's time, or of another event that stays.
    """
    margin = reach(evaluation)

    def trimmed(evidence: Evidence) -> Evidence:
        events, reviewed = evidence.events, by_camera(evidence.reviewed)
        near = {}
        widened = events.assign(start=events["start"] - margin, end=events["end"] + margin)
        for camera, runs in by_camera(widened).items():
            seen = reviewed.get(camera, Spans())
            touches = seen.length_before(runs.ends) > seen.length_before(runs.starts)
            near[camera] = Spans.from_arrays(runs.starts[touches], runs.ends[touches])
        down = [
            (camera, *span)
            for camera, spans in by_camera(evidence.tables["outages"]).items()
            for span in spans - sealed.get(camera, Spans())
        ]
        outages = pd.DataFrame(down, columns=["camera", "start", "end"])
        return replace(
            evidence,
            events=events[inside(near, events)].reset_index(drop=True),
            outages=outages.astype({"camera": str, "start": np.int64, "end": np.int64}),
        )

    other = evaluation.other_reading
    return replace(evaluation, evidence=trimmed(evaluation.evidence), other_reading=other and trimmed(other))
