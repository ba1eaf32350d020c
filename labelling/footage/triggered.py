"""Footage that is kept only when something sets the recorder off cannot show what a system missed."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from labelling.cameras import Camera
from labelling.clocks import MINUTE, SECOND
from labelling.names import listed
from labelling.reviews.tasks import Kind, list_tasks
from labelling.spans import Spans
from labelling.study import Study

_JOIN = 5 * SECOND
_FEWEST_STRETCHES = 6
_SHORT = 10 * MINUTE


def looks_triggered(recorded: Spans, asked_for: Spans) -> bool:
    """Many short stretches with long gaps between them, other than those exported for tasks."""
    stretches = recorded.bridge(_JOIN)
    unasked = asked_for.length_before(stretches.ends) == asked_for.length_before(stretches.starts)
    starts, ends = stretches.starts[unasked], stretches.ends[unasked]
    if len(starts) < _FEWEST_STRETCHES:
        return False
    lengths, gaps = ends - starts, starts[1:] - ends[:-1]
    # A busy scene's gaps are mostly short, and its quiet night is what gives it away.
    return bool(np.median(lengths) <= _SHORT and np.sort(gaps)[:-1].sum() >= lengths.sum() / 2)


def cameras_to_ask_about(study: Study, footage: Iterable[tuple[Camera, Spans]]) -> list[Camera]:
    asked_for = defaultdict(list)
    for task in list_tasks(study):
        if task.kind == Kind.ASSIGNED:
            asked_for[task.camera.id].append(task.with_leads)
    return [
        camera
        for camera, recorded in footage
        if camera.triggered is None and looks_triggered(recorded, Spans(asked_for[camera.id]))
    ]


def question_about(cameras: Iterable[Camera]) -> str:
    return (
        f"The footage of {listed((camera.name for camera in cameras), 3)} comes in short bursts. Is it "
        "recorded all the time, or only when triggered? Triggered footage gives no recall or rate per day."
    )
