"""What must not leave the study: sealed time, people's names, and for a vendor all trace of its rivals."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from labelling.clocks import SECOND, from_seconds
from labelling.names import name_key
from labelling.reviews.reference import ATTRIBUTE
from labelling.reviews.tasks import Task
from labelling.spans import Spans
from labelling.study import Study
from metrics.evaluation import Evaluation
from metrics.ground import Ground
from metrics.plan import sampling
from metrics.plan.scope import CameraSpans, Stratum, by_camera, cores, inside
from metrics.plan.sources import Source
from metrics.scoring import Evidence
from metrics.trend.records import systems_heard_of

_ACCENTS = "\u0300-\u036f"
_WORD_BREAK = re.compile(r"[\s,._@()/\\・·-]+")
_UNSPACED_NAME = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]{3,6}")
"""Chinese, Japanese and Korean put no space between a family name and a given one."""


def _plain(name: str) -> str:
    """Without letter case or accents, which people leave out when they type."""
    return re.sub(f"[{_ACCENTS}]", "", unicodedata.normalize("NFKD", name_key(name)))


def _parts(name: str) -> list[str]:
    """What someone may be called for short. `van` and `de` are no names, and nor is an initial."""
    words = [
        each
        for each in _WORD_BREAK.split(name)
        if not each.isdigit() and (name.islower() or not each.islower())
    ]
    for whole in list(filter(_UNSPACED_NAME.fullmatch, words)):
        words += (half for cut in range(1, len(whole)) for half in (whole[:cut], whole[cut:]))
    return [each for each in words if len(each) > 1]


class _Replacer:
    """Puts other words in the place of names, however they were typed."""

    def __init__(self, stand_ins: Mapping[str, str]) -> None:
        self._stand_ins = stand_ins
        spellings = (
            "".join(f"{re.escape(letter)}[{_ACCENTS}]*" for letter in name)
            for name in sorted(filter(None, stand_ins), key=len, reverse=True)
        )
        # Many scripts put no space round a name, and Greek and Russian add endings to it.
        self._any_name = re.compile(
            rf"(?<![a-z0-9{_ACCENTS}\u0370-\u052f])(?:{'|'.join(spellings) or '(?!)'})(?![a-z0-9{_ACCENTS}])",
            re.IGNORECASE,
        )

    def __call__(self, words: str) -> str:
        hidden, count = self._any_name.subn(
            lambda found: self._stand_ins.get(_plain(found[0]), "someone"),
            unicodedata.normalize("NFKD", words).replace("ß", "ss").replace("ς", "σ"),
        )
        return unicodedata.normalize("NFC", hidden) if count else words


def rivals_of(ground: Ground, own: str) -> list[str]:
    """Every other system that the study has heard of, or that its plan awaits."""
    names = [*systems_heard_of(ground.study), *(ground.state.plan.thresholds if ground.state else ())]
    return [each for each in names if name_key(each) != name_key(own)]


class Disguise:
    """Pseudonyms, in the order in which people first appear, and the names that a vendor may not see."""

    def __init__(self, study: Study, rivals: Iterable[str] = (), own: str = "") -> None:
        self._people: dict[str, str] = {}
        names: list[str] = []
        for role, query in (
            ("Reviewer", "SELECT person FROM reviews_history GROUP BY person ORDER BY min(rowid)"),
            ("Manager", "SELECT person FROM log GROUP BY person ORDER BY min(id)"),
        ):
            names += (row["person"] for row in study.rows(query))
            new = [key for key in dict.fromkeys(map(name_key, names)) if key not in self._people]
            self._people |= {key: f"{role} {number}" for number, key in enumerate(new, 1)}
        people: dict[str, str] = {}
        for part, who in ((_plain(part), self.person(name)) for name in names for part in _parts(name)):
            people[part] = who if people.get(part, who) == who else "someone"
        people |= {_plain(name): self.person(name) for name in names}
        shared = set(map(_plain, _parts(own)))
        systems = {
            _plain(each): "another system"
            for name in rivals
            for each in (name, *(part for part in _parts(name) if _plain(part) not in shared))
        }
        self.in_note = _Replacer(people | systems)
        """For what someone typed, which may name anyone, in full or in part."""
        self.in_title = _Replacer(systems)
        """For the name of a study or a condition, in which Dawn or Hill is no person."""

    def person(self, name: str) -> str:
        return self._people.get(name_key(name), "Someone")


def shown_time(ground: Ground, evaluations: Iterable[Evaluation]) -> CameraSpans:
    """The tasks of these samples. Of any other time, a report that withholds says only that it was filmed."""
    tasks: list[Task] = []
    for each in evaluations:
        if each.scope.source is Source.FREE:
            return {e.camera.name: ~ground.sealed_time.get(e.camera.name, Spans()) for e in ground.times}
        tasks += (selection.task for selection in each.sample.selections)
    return cores(tasks)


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

    return replace(
        evaluation,
        evidence=cropped(evaluation.evidence),
        other_reading=evaluation.other_reading and cropped(evaluation.other_reading),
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
