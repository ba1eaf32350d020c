"""What the timeline under a row's footage shows."""

from gui.player.lanes import Band, Lane, Marks
from gui.theme import DARK
from labelling.footage.reel import Reel
from labelling.spans import Spans
from metrics.findings import on_camera
from metrics.scoring import MissReason, Scorecard

_COLOURS = {
    "detected": DARK.good,
    "detection": DARK.good,
    "missed": DARK.bad,
    "false alarm": DARK.bad,
    "late": DARK.warn,
}


def result_lanes(scorecard: Scorecard, camera: str, type_name: str, reel: Reel) -> list[Lane]:
    reviewed = scorecard.reviewed(type_name)
    reviewed = reviewed[reviewed["camera"] == camera]
    time = [
        Band(reel.recorded, DARK.line),
        Band(Spans.from_arrays(reviewed["start"], reviewed["end"]), DARK.muted),
    ]
    lanes = [Lane("reviewed", time)]
    events, alerts = (on_camera(scorecard, table, camera) for table in ("events", "alerts"))
    by_overlap = scorecard.by_type[type_name].rules.iou is not None
    for title, table, rows in (
        ("labels", "events", events[events["type"] == type_name]),
        ("alerts", "alerts", alerts[alerts["type"] == type_name]),
        ("other alerts", "alerts", alerts[alerts["type"] != type_name]),
    )[: 3 if (events["reason"] == MissReason.OTHER_TYPE).any() else 2]:
        # Matching by time looks only at when an alert was raised.
        ends = rows["start"] if table == "alerts" and not by_overlap else rows["end"]
        colours = [_COLOURS.get(outcome, DARK.muted) for outcome in rows["outcome"].tolist()]
        lanes.append(
            Lane(title, [Marks(rows["start"], ends, colours, [(table, each) for each in rows.index])])
        )
    return lanes
