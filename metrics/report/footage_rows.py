"""footage.csv: which files were scored, for an auditor who has been given footage and doubts it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from labelling.cameras import list_cameras
from labelling.spans import Spans
from labelling.study import Study
from metrics.evaluation import Evaluation
from metrics.plan.scope import by_camera

FOOTAGE = "footage.csv"
CONTENTS = {FOOTAGE: "Each video file that holds scored time, with a fingerprint of its size and both ends"}


def footage_rows(study: Study, evaluations: Sequence[Evaluation]) -> dict[str, pd.DataFrame]:
    """Without the files' names, which may tell of people or of this computer."""
    scored: dict[str, Spans] = defaultdict(Spans)
    for each in evaluations:
        for name, spans in by_camera(each.evidence.reviewed).items():
            scored[name] |= spans
    query = "SELECT start, start + length, fingerprint FROM recordings WHERE camera = ? ORDER BY 1, 2, 3"
    rows = []
    for camera in list_cameras(study):
        if (spans := scored[camera.name]) and (files := study.tuples(query, camera.id)):
            starts, ends, _ = zip(*files, strict=True)
            used = np.flatnonzero(spans.length_before(ends) > spans.length_before(starts))
            rows += [(camera.name, *files[place]) for place in used]
    return {FOOTAGE: pd.DataFrame(rows, columns=["camera", "start", "end", "fingerprint"])} if rows else {}
