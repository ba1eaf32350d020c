"""Importing labels that were made elsewhere, with the table of the time that was reviewed for them."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal

import pandas as pd

from labelling.cameras import Camera, ensure_cameras
from labelling.clocks import WALL_CLOCK_FROM
from labelling.errors import Refusal
from labelling.exchange.csv_files import unguarded
from labelling.footage.catalogue import load_reel
from labelling.names import counted, listed, name_key
from labelling.reviews.imported_time import Reviewed, sign_imported_time
from labelling.reviews.labels import Label, load_labels
from labelling.reviews.reference import ANY_OTHER_TYPE, ATTRIBUTE
from labelling.spans import Spans
from labelling.standard import EventType, Standard, current_standard, put_standard
from labelling.study import Edit, Study
from labelling.tables import Table

Earlier = Literal["keep", "replace"]

_MOST_NEW_TYPES = 500


class EarlierLabels(Refusal):
    """The reviewer has labels in this time that the file lacks, and only the user knows which are right."""


@dataclass(frozen=True)
class Imported:
    labels: int
    already_there: int
    replaced: int
    outside_reviewed_time: int
    tasks_signed_off: int

    def summary(self) -> str:
        parts = [f"Imported {counted(self.labels, 'label')}."]
        for count, what in (
            (self.tasks_signed_off, "Tasks signed off"),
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
    reviewer = reviewer.strip()
    events, reviewed = _unguarded(events), _unguarded(reviewed)
    files = [events.path.name, reviewed.path.name]
    rejected, digests = len(events.rejects) + len(reviewed.rejects), _digests(events, reviewed)
    with study.edit("import labels", by=reviewer, files=files, rejected=rejected, digests=digests) as edit:
        both = pd.concat([events.rows[["camera", "start"]], reviewed.rows[["camera", "start"]]])
        both["start"] = both["start"] >= WALL_CLOCK_FROM
        wanted = both.drop_duplicates().itertuples(index=False, name=None)
        cameras = ensure_cameras(study, edit, wanted)
        standard = _ensure_types(
            study, edit, [*events.rows["type"].unique(), *reviewed.rows["type"].unique()]
        )
        reels = {camera.id: load_reel(study, camera) for camera in cameras.values()}

        spans = _reviewed_spans(reviewed.rows, cameras, standard)
        signed_off, counting = sign_imported_time(study, edit, spans, reels, standard, reviewer)

        incoming = _labels(events, cameras, standard, reviewer)
        existing = load_labels(study, standard)
        spellings = {
            name for name in {label.person for label in existing} if name_key(name) == name_key(reviewer)
        }
        theirs = [label for label in existing if label.person in spellings]
        new = _without(incoming, theirs)
        types = {label.type for label in incoming}
        stale = _inside([label for label in _without(theirs, incoming) if label.type in types], spans)
        if stale and earlier is None:
            raise EarlierLabels(
                f"{reviewer} already has {counted(len(stale), 'label')} in this time that "
                f"{events.path.name} lacks or gives differently. Replace or keep them? (--earlier)"
            )
        replaced = stale if earlier == "replace" else []
        edit.remove("labels", (label.id for label in replaced))
        edit.put("labels", *(label.to_row(reels[label.camera]) for label in new))
    while reels:  # Freeing a million recordings at once would hold up a window.
        reels.popitem()
    outside = len(new) - len(_inside(new, counting))
    return Imported(len(new), len(incoming) - len(new), len(replaced), outside, signed_off)


def _digests(*tables: Table) -> list[tuple[str, str]]:
    """The name and SHA-256 of each file, for the report."""
    paths = dict.fromkeys(path for each in tables for path in each.made_from or [each.path])
    return [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths if path.is_file()]


def _unguarded(table: Table) -> Table:
    """Our own exports put an apostrophe before any text that a spreadsheet would run."""
    rows = table.rows.copy(deep=False)
    for name in ("camera", "type", *table.extra_columns):
        if any(text.startswith("'") for text in rows[name].unique()):
            rows[name] = [unguarded(text) for text in rows[name]]
    return replace(table, rows=rows)


def _inside(labels: list[Label], reviewed: Reviewed) -> list[Label]:
    """Those that start in time that was reviewed for their type."""
    groups = defaultdict(list)
    for label in labels:
        groups[label.camera, label.type].append(label)
    inside: list[Label] = []
    for camera, by_type in reviewed.items():
        for name, spans in by_type.items():
            if group := groups.get((camera.id, name)):
                inside += compress(group, spans.covers([label.start for label in group]))
    return inside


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
    standard = current_standard(study)
    known = {key for each in standard.types for key in each.keys}
    new: dict[str, str] = {}
    for name in names:
        if name and name_key(name) not in known:
            new.setdefault(name_key(name), name)
    if len(new) > _MOST_NEW_TYPES:
        raise Refusal(
            f"These labels would add {len(new):,} types, such as {listed(new.values(), 3)}, and the limit is "
            f"{_MOST_NEW_TYPES}. Check that the types are not being read from free text."
        )
    if new:
        standard = standard.with_types(EventType(name=name) for name in new.values())
        put_standard(edit, standard)
    return standard


def _reviewed_spans(rows: pd.DataFrame, cameras: dict[str, Camera], standard: Standard) -> Reviewed:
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


def _labels(events: Table, cameras: dict[str, Camera], standard: Standard, reviewer: str) -> list[Label]:
    rows = events.rows
    names = standard.current_names(rows["type"].unique())
    ids = {name: cameras[name_key(name)].id for name in rows["camera"].unique()}
    zone, note = (
        next((header for header in events.extra_columns if name_key(header) == own), "")
        for own in ("zone", "note")
    )
    attributes = {header: unguarded(header).removeprefix(ATTRIBUTE) for header in events.extra_columns}
    columns = ("camera", "type", "start", "end", "certain", *events.extra_columns)
    labels = []
    for camera, type_name, start, end, certain, *texts in zip(
        *(rows[name].tolist() for name in columns), strict=True
    ):
        said = {header: text for header, text in zip(events.extra_columns, texts, strict=True) if text}
        where, remark = said.pop(zone, ""), said.pop(note, "")
        described = {attributes[header]: text for header, text in said.items()}
        labels.append(
            Label(
                None, reviewer, ids[camera], names[type_name], start, end, certain, where, described, remark
            )
        )
    return labels


def _without(labels: list[Label], others: list[Label]) -> list[Label]:
    """Each of `others` cancels one label that says the same."""

    def content(label: Label) -> object:
        described = (label.certain, label.zone, label.note, *sorted(label.attributes.items()))
        return label.camera, label.type, label.start, label.end, described

    if not (labels and others):
        return labels
    unmatched = Counter(map(content, others))
    left = []
    for label in labels:
        said = content(label)
        unmatched[said] -= 1
        if unmatched[said] < 0:
            left.append(label)
    return left
