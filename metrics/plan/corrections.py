"""Correcting the reference from Results. Whoever does so has seen the alerts, so no blind figure changes."""

from dataclasses import replace
from typing import Any

from labelling.cameras import check_clock, find_camera, list_cameras
from labelling.clocks import has_clock
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.reviews.labels import Label, find_label
from labelling.reviews.reference import speaker_for
from labelling.spans import Spans
from labelling.standard import current_standard
from labelling.study import Study
from metrics.plan.looks import record_look


def correct_label(study: Study, label_id: str, reason: str, *, remove: bool = False, **changes: Any) -> None:
    """Remove a label, or change any of its `start`, `end`, `type` and `certain`."""
    label = find_label(study, label_id)
    if "type" in changes:
        changes["type"] = current_standard(study).require(changes["type"]).name
    _store(study, label, None if remove else replace(label, **changes), reason)


def add_label(
    study: Study, camera: str, type_name: str, start: int, end: int, reason: str, *, certain: bool = True
) -> None:
    """An event that the reviewer overlooked. It joins the labels of whoever speaks for that time."""
    found, name = find_camera(study, camera), current_standard(study).require(type_name).name
    label = Label(
        None, speaker_for(study, found, name, start) or study.person, found.id, name, start, end, certain
    )
    _store(study, label, label, reason)


def _store(study: Study, was: Label, now: Label | None, reason: str) -> None:
    if not reason.strip():
        raise Refusal("Say why the label is being corrected. The log keeps it.")
    if now and (now.end is None or now.end < now.start):
        raise Refusal("An event cannot end before it starts.")
    (camera,) = (each for each in list_cameras(study) if each.id == was.camera)
    for time in (now.start, now.end or 0) if now else ():
        check_clock(camera, has_clock(time))
    touched = Spans((each.start, (each.end or each.start) + 1) for each in (was, now) if each)
    with study.transaction():
        # Also when it comes from a command, a correction is made with the results in mind.
        record_look(study, "correction", None, {camera.name: touched})
        with study.edit("correct label", reason=reason.strip()) as edit:
            if now:
                edit.put("labels", now.to_row(load_reel(study, camera)))
            else:
                edit.remove("labels", [was.id])
