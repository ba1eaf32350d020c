"""Importing labels that were made elsewhere, with the table of the time that was reviewed for them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from labelling import clocks
from labelling.cameras import Camera, ensure_cameras
from labelling.clocks import has_clock
from labelling.errors import Refusal
from labelling.footage.catalogue import all_recordings
from labelling.footage.reel import Reel
from labelling.names import counted, listed, name_key
from labelling.reviews.anchors import anchored_rows
from labelling.reviews.labels import Label, load_labels
from labelling.reviews.reference import ANY_OTHER_TYPE, signed_time
from labelling.reviews.tasks import Kind, put_tasks
from labelling.spans import Spans
from labelling.standard import EventType, Standard, current_standard, put_standard, standard_version
from labelling.study import Edit, Study, new_id
from labelling.tables import Table

Earlier = Literal["keep", "replace"]
_Reviewed = dict[Camera, dict[str, Spans]]


class EarlierLabels(Refusal):
    """The reviewer has labels in this time that the file lacks, and only the user knows which are right."""


@dataclass(frozen=True)
class Imported:
    labels: int
    already_there: int
    replaced: int
    outside_reviewed_time: int

    def summary(self) -> str:
        parts = [f"Imported {counted(self.labels, 'label')}."]
        for count, what in (
            (self.already_there, "Already in the study"),
            (self.replaced, "Earlier labels removed"),
            (self.outside_reviewed_time, "Not counted, as they start outside the reviewed time"),
        ):
            if count:
                parts.append(f"{what}: {count:,}.")
        return " ".join(parts)


def import_labels(
    study: Study, events: Table, reviewed: Table, reviewer: str, earlier: Earlier | None = None
) -> Imported:
    """Store the tables' good rows, creating the cameras and types that the study lacks."""
    if not reviewer.strip():
        raise Refusal("Give the name of the person who made these labels.")
    _check_cameras(events, reviewed)
    files = [events.path.name, reviewed.path.name]
    with study.edit(
        "import labels", files=files, rejected=len(events.rejects) + len(reviewed.rejects)
    ) as edit:
        both = pd.concat([events.rows[["camera", "start"]], reviewed.rows[["camera", "start"]]])
        wanted = dict.fromkeys(zip(both["camera"], map(has_clock, both["start"]), strict=True))
        cameras = ensure_cameras(study, edit, wanted)
        standard = _ensure_types(
            study, edit, [*events.rows["type"].unique(), *reviewed.rows["type"].unique()]
        )
        recordings = all_recordings(study)
        reels = {camera.id: Reel(recordings[camera.id]) for camera in cameras.values()}

        spans = _reviewed_spans(reviewed.rows, cameras, standard)
        _put_reviews(study, edit, spans, reels, standard, reviewer.strip())
        by_id = {camera.id: by_type for camera, by_type in spans.items()}

        def in_reviewed_time(label: Label) -> bool:
            return label.start in by_id.get(label.camera, {}).get(label.type, Spans())

        incoming = _labels(events, cameras, standard, reviewer.strip())
        theirs = [
            label for label in load_labels(study, standard) if name_key(label.person) == name_key(reviewer)
        ]
        new = _without(incoming, theirs)
        types = {label.type for label in incoming}
        stale = [
            label for label in _without(theirs, incoming) if label.type in types and in_reviewed_time(label)
        ]
        if stale and earlier is None:
            raise EarlierLabels(
                f"{reviewer} already has {counted(len(stale), 'label')} in this time that "
                f"{events.path.name} lacks or gives differently. Replace or keep them? (--earlier)"
            )
        replaced = stale if earlier == "replace" else []
        edit.remove("labels", (label.id for label in replaced))
        edit.put("labels", *(label.to_row(reels[label.camera]) for label in new))
    outside = sum(not in_reviewed_time(label) for label in new)
    return Imported(len(new), len(incoming) - len(new), len(replaced), outside)


def _check_cameras(events: Table, reviewed: Table) -> None:
    if reviewed.rows.empty:
        raise Refusal(f"{reviewed.path} lists no reviewed time, and labels count only inside reviewed time.")
    labelled, watched = (list(table.rows["camera"].unique()) for table in (events, reviewed))
    if labelled and set(map(name_key, labelled)).isdisjoint(map(name_key, watched)):
        raise Refusal(
            f"The two tables have no camera in common. {events.path.name} has {listed(labelled)}; "
            f"{reviewed.path.name} has {listed(watched)}. Spell them alike."
        )


def _ensure_types(study: Study, edit: Edit, names: list[str]) -> Standard:
    before = standard = current_standard(study)
    for name in filter(None, names):
        standard = standard.with_types([EventType(name=name)])
    if standard != before:
        put_standard(edit, standard)
    return standard


def _reviewed_spans(rows: pd.DataFrame, cameras: dict[str, Camera], standard: Standard) -> _Reviewed:
    # "Every type" cannot include one that is added to the standard later: nobody was looking for it.
    every_type = [*(each.name for each in standard.types), ANY_OTHER_TYPE]
    names = standard.current_names(rows["type"])
    pairs: dict[Camera, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for camera, type_name, start, end in rows[["camera", "type", "start", "end"]].itertuples(index=False):
        for name in [names[type_name]] if type_name else every_type:
            pairs[cameras[name_key(camera)]][name].append((start, end))
    return {
        camera: {name: Spans(each) for name, each in by_type.items()} for camera, by_type in pairs.items()
    }


def _put_reviews(
    study: Study, edit: Edit, spans: _Reviewed, reels: dict[int, Reel], standard: Standard, reviewer: str
) -> None:
    """A signed-off task for each stretch that this reviewer had not vouched for already."""
    signed = signed_time(study, standard)
    fresh = {
        camera: {
            name: each - signed.get((camera.id, name), {}).get(name_key(reviewer), Spans())
            for name, each in by_type.items()
        }
        for camera, by_type in spans.items()
    }
    stretches = (
        (camera, start, end)
        for camera, by_type in fresh.items()
        for start, end in Spans(pair for each in by_type.values() for pair in each)
    )
    shared = {"person": reviewer, "standard": standard_version(study), "signed_at": clocks.now()}
    reviews, rows = [], []
    for task in put_tasks(edit, Kind.IMPORTED, stretches):
        review = new_id()
        reviews.append({"id": review, "task": task.id, **shared})
        for name, each in fresh[task.camera].items():
            within = anchored_rows(
                reels[task.camera.id], each.crop(task.start, task.end), review=review, type=name
            )
            rows += [{"id": new_id(), **row} for row in within]
    edit.put("reviews", *reviews)
    edit.put("reviewed", *rows)


def _labels(events: Table, cameras: dict[str, Camera], standard: Standard, reviewer: str) -> list[Label]:
    names = standard.current_names(events.rows["type"])
    labels = []
    for row in events.rows.to_dict("records"):
        extras = {header: row[header].strip() for header in events.extra_columns if row[header].strip()}
        zone, note = (
            extras.pop(next((key for key in extras if name_key(key) == own), ""), "")
            for own in ("zone", "note")
        )
        camera = cameras[name_key(row["camera"])].id
        labels.append(
            Label(
                None,
                reviewer,
                camera,
                names[row["type"]],
                row["start"],
                row["end"],
                row["certain"],
                zone,
                extras,
                note,
            )
        )
    return labels


def _without(labels: list[Label], others: list[Label]) -> list[Label]:
    """Each of `others` cancels one label that says the same."""

    def content(label: Label) -> object:
        described = (label.certain, label.zone, label.note, *sorted(label.attributes.items()))
        return label.camera, label.type, label.start, label.end, described

    unmatched = Counter(map(content, others))
    left = []
    for label in labels:
        unmatched[content(label)] -= 1
        if unmatched[content(label)] < 0:
            left.append(label)
    return left
