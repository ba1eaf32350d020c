"""The reference: one account of what happened for each camera, moment and type, however many people looked.

Where two people signed off the same time, the one who came to that camera first speaks for it.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from labelling.cameras import Camera, list_cameras
from labelling.names import name_key
from labelling.reviews.labels import Label, load_labels
from labelling.reviews.reading import AS_IT_STANDS, Reading
from labelling.spans import Spans
from labelling.standard import Standard, current_standard
from labelling.study import Study

ANY_OTHER_TYPE = ""
"""In imported reviewed time: the table named no type, so it also speaks for types outside the standard."""

ATTRIBUTE = "attribute:"
"""Starts the name of an attribute's column, which could otherwise clash with one of ours."""

_COLUMNS = ("camera", "type", "start", "end", "certain", "zone", "note", "label", "cut_off")

SignedTime = dict[tuple[int, str], dict[str, Spans]]
"""For each camera id and type, each person's signed-off time, by `name_key` and in order of precedence."""


@dataclass(frozen=True)
class Reference:
    standard: Standard
    events: pd.DataFrame
    """The columns of an events table, then zone, note, label (its id), cut_off and each attribute."""
    reviewed: pd.DataFrame
    """camera, type, start, end. Spans of one camera and type never overlap."""
    overruled: int
    """Labels left out because they lie in someone else's time, and that person marked nothing there."""


def signed_time(study: Study, standard: Standard, reading: Reading = AS_IT_STANDS) -> SignedTime:
    rows = study.rows(
        f"""SELECT t.camera, v.person, s.type,
            s.start + coalesce(r.start, 0) AS since, s.end + coalesce(r.start, 0) AS until
        FROM reviewed_history s JOIN reviews v ON v.id = s.review JOIN tasks t ON t.id = v.task
        LEFT JOIN recordings r ON r.id = s.recording WHERE {reading.stands("reviewed", "s")}
        ORDER BY t.id, v.person"""
    )
    names = standard.current_names(row["type"] for row in rows) | {ANY_OTHER_TYPE: ANY_OTHER_TYPE}
    people = {person: name_key(person) for person in {row["person"] for row in rows}}
    pairs: dict[tuple[int, str], dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row["type"] in names:
            pairs[row["camera"], names[row["type"]]][people[row["person"]]].append(
                (row["since"], row["until"])
            )
    return {
        key: {person: Spans(each) for person, each in by_person.items()} for key, by_person in pairs.items()
    }


def speaker_for(study: Study, camera: Camera, type_name: str, time: int) -> str | None:
    """Whose labels are the reference at that moment, by `name_key`."""
    by_person = signed_time(study, current_standard(study)).get((camera.id, type_name), {})
    return next((person for person, spans in by_person.items() if time in spans), None)


def build_reference(study: Study, reading: Reading = AS_IT_STANDS) -> Reference:
    standard = current_standard(study)
    cameras = {camera.id: camera.name for camera in list_cameras(study)}
    signed = signed_time(study, standard, reading)
    labels: dict[tuple[int, str], list[Label]] = defaultdict(list)
    for label in load_labels(study, standard, reading=reading):
        if label.end is not None:
            labels[label.camera, label.type].append(label)

    events, overruled = [], 0
    for key, each in labels.items():
        spoken_for = _share_out(signed.get(key, {}))
        for sightings in _same_events(each):
            if label_that_stands := _choose(sightings, spoken_for):
                events.append(label_that_stands)
            else:
                overruled += 1

    reviewed = [
        (cameras[camera], type_name, start, end)
        for (camera, type_name), by_person in signed.items()
        for start, end in Spans(pair for spans in by_person.values() for pair in spans)
    ]
    times = {"start": "int64", "end": "int64"}
    reviewed_frame = pd.DataFrame(reviewed, columns=["camera", "type", "start", "end"]).astype(times)
    return Reference(standard, _events_frame(events, cameras), reviewed_frame, overruled)


def _share_out(by_person: dict[str, Spans]) -> dict[str, Spans]:
    shares, taken = {}, Spans()
    for person, spans in by_person.items():
        shares[person] = spans - taken
        taken |= spans
    return shares


def _same_events(labels: list[Label]) -> Iterator[list[Label]]:
    """Group overlapping labels by different people, nearest starts first. `labels` are in order of start."""
    people = [name_key(label.person) for label in labels]
    groups = [[position] for position in range(len(labels))]
    overlaps = []
    if len(set(people)) > 1:
        for first, label in enumerate(labels):
            for second in range(first + 1, len(labels)):
                if labels[second].start > (label.end or 0):
                    break
                overlaps.append((labels[second].start - label.start, first, second))
    for _, first, second in sorted(overlaps):
        joined = groups[first] + groups[second]
        # One person's two labels are two events, even when they overlap.
        if len({people[position] for position in joined}) == len(joined):
            for position in joined:
                groups[position] = joined
    for position, group in enumerate(groups):
        if position == min(group):
            yield [labels[each] for each in sorted(group)]


def _choose(sightings: list[Label], spoken_for: dict[str, Spans]) -> Label | None:
    """The label that stands for one event, if any does."""
    speakers = [
        next((person for person, spans in spoken_for.items() if label.start in spans), None)
        for label in sightings
    ]
    people = [name_key(label.person) for label in sightings]
    for label, person, speaker in zip(sightings, people, speakers, strict=True):
        if person == speaker:
            return label
    # Outside reviewed time it is context, which keeps the event's alerts from being called false.
    if None in speakers:
        return sightings[speakers.index(None)]
    # On the edge between two tasks, each reviewer may put the start in the other's time.
    return next(
        (label for label, speaker in zip(sightings, speakers, strict=True) if speaker in people), None
    )


def _events_frame(events: list[Label], cameras: dict[int, str]) -> pd.DataFrame:
    events.sort(key=lambda label: (label.start, cameras[label.camera], label.type))
    rows = [
        (cameras[e.camera], e.type, e.start, e.end, e.certain, e.zone, e.note, e.id, e.cut_off)
        for e in events
    ]
    frame = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(
        {"start": "int64", "end": "int64", "certain": bool, "cut_off": bool}
    )
    for name in sorted({name for label in events for name in label.attributes}):
        frame[ATTRIBUTE + name] = [label.attributes.get(name, "") for label in events]
    return frame
