"""Exporting labels, with the time that was reviewed for them."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from labelling.cameras import list_cameras
from labelling.errors import Refusal, as_refusal
from labelling.exchange.boris_table import write_boris_table
from labelling.exchange.by_file import by_file
from labelling.exchange.csv_files import write_csv
from labelling.exchange.elan import write_elan
from labelling.names import counted, listed, name_key
from labelling.reviews.labels import load_labels
from labelling.reviews.reference import ANY_OTHER_TYPE, ATTRIBUTE, build_reference, signed_time
from labelling.span_tables import spans_by, spans_table
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study, new_id
from labelling.tables import EVENTS, ReadOptions
from labelling.tables.headers import match_columns

_NEVER_CARRIED = "who made each label, the labels' history or unviewable time"
LEFT_OUT = {
    "csv": f"CSV does not carry {_NEVER_CARRIED}.",
    "boris": "BORIS's table does not carry the reviewed time, which is in reviewed.csv, or files with no "
    f"events, or {_NEVER_CARRIED}. Its times count from the start of each file.",
    "elan": f"ELAN does not carry the reviewed time, which is in reviewed.csv, or {_NEVER_CARRIED}. "
    "Its times count whole milliseconds from the start of each file, and an instant lasts for one.",
}
"""For each format that can be written, what it cannot hold."""

_EVENT_COLUMNS = ["camera", "type", "start", "end", "certain", "zone", "note"]
_TIMES = {"start": "int64", "end": "int64"}


@dataclass(frozen=True)
class LabelSet:
    """Frames like those of a `Reference`."""

    events: pd.DataFrame
    reviewed: pd.DataFrame


def reviewers(study: Study) -> list[str]:
    rows = study.rows(
        "SELECT person FROM reviews WHERE signed_at IS NOT NULL UNION SELECT person FROM labels"
    )
    return list({name_key(row["person"]): row["person"] for row in rows}.values())


def label_set(study: Study, reviewer: str | None = None) -> LabelSet:
    """The reference, or one person's own work."""
    if reviewer is not None:
        return _work_of(study, reviewer)
    reference = build_reference(study)
    if reference.events.empty and reference.reviewed.empty:
        raise Refusal("The study has no labels or reviewed time yet. Review some footage first.")
    attributes = [name for name in reference.events.columns if name.startswith(ATTRIBUTE)]
    return LabelSet(reference.events[[*_EVENT_COLUMNS, *attributes]], reference.reviewed)


def _work_of(study: Study, reviewer: str) -> LabelSet:
    person, standard = name_key(reviewer), current_standard(study)
    if person not in map(name_key, reviewers(study)):
        raise Refusal(
            f"The study has no work by '{reviewer}'. Its reviewers are: {listed(reviewers(study))}."
        )
    cameras = {camera.id: camera.name for camera in list_cameras(study)}
    own = [
        each
        for each in load_labels(study, standard)
        if name_key(each.person) == person and each.end is not None
    ]
    events = pd.DataFrame(
        [(cameras[e.camera], e.type, e.start, e.end, e.certain, e.zone, e.note) for e in own],
        columns=_EVENT_COLUMNS,
    )
    attributes = pd.DataFrame([each.attributes for each in own]).fillna("").add_prefix(ATTRIBUTE)
    time: dict[tuple[str, str], Spans] = defaultdict(Spans)
    for second in (False, True):
        for (camera, type_name), by_person in signed_time(study, standard, second=second).items():
            time[cameras[camera], type_name] |= by_person.get(person, Spans())
    return LabelSet(events.join(attributes).astype(_TIMES | {"certain": "bool"}), spans_table(time))


def export_labels(study: Study, folder: Path, kind: str = "csv", reviewer: str | None = None) -> str:
    """Says what was written, and what the format left out."""
    labels = label_set(study, reviewer)
    with new_folder(folder) as draft:
        left_out = write_set(study, labels, draft, kind)
    words = f"Wrote {counted(len(labels.events) - left_out, 'label')} to {folder}. {LEFT_OUT[kind]}"
    return words + (f" Left out, as they have no footage: {counted(left_out, 'label')}." if left_out else "")


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A folder to write in, which takes its name only once it is complete."""
    if folder.suffix.lower() in (".csv", ".tsv", ".eaf", ".boris"):
        raise Refusal(f"An export is several files, so give a folder, such as {folder.with_suffix('')}.")
    with as_refusal():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise Refusal(f"{folder} already exists, and an export never overwrites. Give a new folder.")
        draft = folder.resolve().with_name(f".{new_id()}")
        draft.mkdir(parents=True)
        try:
            yield draft
            if folder.exists():
                for each in list(draft.iterdir()):
                    each.rename(folder / each.name)
            else:
                draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def write_set(study: Study, labels: LabelSet, folder: Path, kind: str) -> int:
    """Gives the number of labels that the format has no place for."""
    standard = current_standard(study)
    types = [each.name for each in standard.types]
    (folder / "standard.toml").write_text(standard.to_toml(), encoding="utf-8")
    write_csv(_reviewed_table(labels, types), folder / "reviewed.csv", study.zone)
    if kind == "csv":
        events = labels.events.assign(certain=labels.events["certain"].map({True: "yes", False: "no"}))
        write_csv(events.rename(columns=_header), folder / "events.csv", study.zone)
        return 0
    files = by_file(study, labels.events, labels.reviewed)
    if kind == "boris":
        write_boris_table(files, folder / "aggregated-events.csv", study.zone)
        return 0
    for file in files:
        if file.media:
            write_elan(file, types, folder)
    return sum(len(file.events) for file in files if not file.media)


def _header(column: str) -> str:
    """An attribute goes under its own name, unless that would be read back as something else."""
    name = column.removeprefix(ATTRIBUTE)
    clashes = name_key(name) in ("zone", "note", "row") or match_columns([name], EVENTS, ReadOptions())
    return column if clashes else name


def _reviewed_table(labels: LabelSet, types: list[str]) -> pd.DataFrame:
    """A blank type means every type, so it is written only for time that was reviewed for them all."""
    rows = []
    labelled = set(labels.events["type"])
    for camera, own in labels.reviewed.groupby("camera", sort=False):
        spans = spans_by(own, "type")
        for_all = spans.pop(ANY_OTHER_TYPE, Spans())
        for name in types:
            for_all &= spans.get(name, Spans())
        rows += [(camera, *span, "") for span in for_all]
        # A type with no label is named all the same, or nothing would say that it was looked for.
        for name, each in spans.items():
            rows += [(camera, *span, name) for span in (each - for_all if name in labelled else each)]
    return pd.DataFrame(rows, columns=["camera", "start", "end", "type"]).astype(_TIMES)
