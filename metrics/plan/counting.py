"""Which events count, in footage that was sampled. Scoring itself knows nothing of samples."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from labelling.clocks import from_seconds
from labelling.span_tables import spans_by, spans_table
from labelling.spans import Spans
from metrics.plan.scope import CameraSpans, Sample, cores, inside
from metrics.plan.sources import Source
from metrics.scoring import EventOutcome, Evidence, Rules, score

_Reviewed = dict[tuple[str, str], Spans]


def as_counted(evidence: Evidence, rules: Mapping[str, Rules], sample: Sample) -> Evidence:
    """The evidence, changed so that plain scoring counts what this source should."""
    if sample.scope.source is Source.FREE:
        return evidence
    if sample.scope.source is Source.CLIPS:
        return _by_the_alerts_tile(evidence, rules)
    if not sample.scope.source.gives_false_alarms:
        evidence = _only_the_logged_type(evidence, sample)
    return _doubt_what_was_cut_off(evidence, rules)


def cut_at_the_seal(events: pd.DataFrame, rules: Mapping[str, Rules], sealed: CameraSpans) -> pd.DataFrame:
    """An event at the very end of the shakedown may have its alert in the sealed time."""
    if not sealed or events.empty:
        return events
    after = events["type"].map({name: from_seconds(each.after) for name, each in rules.items()})
    return events.assign(
        cut_off=events["cut_off"] | inside(sealed, events.assign(start=events["end"] + after))
    )


def _doubt_what_was_cut_off(evidence: Evidence, rules: Mapping[str, Rules]) -> Evidence:
    """An event that outran the footage may have been alerted later, unless its deadline had passed."""
    events = evidence.events
    deadlines = {
        name: np.inf if r.deadline is None else from_seconds(r.deadline) for name, r in rules.items()
    }
    open_ended = events["cut_off"] & (events["end"] - events["start"] < events["type"].map(deadlines))
    if not open_ended.any():
        return evidence
    missed = (score(evidence, rules).events["outcome"] == EventOutcome.MISSED).to_numpy()
    return replace(evidence, events=events.assign(certain=events["certain"] & ~(open_ended & missed)))


def _by_the_alerts_tile(evidence: Evidence, rules: Mapping[str, Rules]) -> Evidence:
    """An event counts if its detection was raised in a reviewed clip, wherever the event itself began."""
    events = evidence.events
    starts = events[["camera", "type", "start"]].assign(end=events["start"] + 1)
    detection = score(replace(evidence, reviewed=starts), rules).events["alert"].to_numpy()
    clips = _spans(evidence.reviewed)
    counts = detection >= 0
    raised = starts[counts].assign(start=evidence.alerts["start"].to_numpy()[detection[counts]])
    counts[counts] = inside(clips, raised, ["camera", "type"])
    # Scoring counts an event when its start is reviewed time, so that one microsecond is put in or taken out.
    put_in, taken_out = _spans(starts[counts]), _spans(starts[~counts & events["certain"]])
    counted = {
        key: (spans - taken_out.get(key, Spans())) | put_in.get(key, Spans()) for key, spans in clips.items()
    }
    return replace(evidence, reviewed=spans_table(counted))


def _only_the_logged_type(evidence: Evidence, sample: Sample) -> Evidence:
    """Something else that happens near an incident was not itself reported."""
    logged = {
        name: cores(each.task for each in sample.selections if each.type in (None, name))
        for name in evidence.reviewed["type"].unique()
    }
    kept = {
        (camera, name): spans & logged[name].get(camera, Spans())
        for (camera, name), spans in _spans(evidence.reviewed).items()
    }
    return replace(evidence, reviewed=spans_table(kept))


def _spans(table: pd.DataFrame) -> _Reviewed:
    return spans_by(table, ["camera", "type"])
