"""What an analyst would write to score one threshold: pandas_score.py FOLDER WINDOW THRESHOLD"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

# An analyst has no pytest, which numpy would load here at a cost to the peer alone.
sys.modules["pytest"] = None

import mir_eval  # noqa: E402
import pandas as pd  # noqa: E402

folder, window, threshold = Path(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
events, alerts, reviewed = (pd.read_csv(folder / f"{name}.csv") for name in ("events", "alerts", "reviewed"))
alerts = alerts[alerts["score"] >= threshold]


def seconds(texts):
    return (pd.to_datetime(texts, format="ISO8601", utc=True) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


def by_camera_and_type(rows):
    return {
        key: times.to_numpy() for key, times in seconds(rows["start"]).groupby([rows["camera"], rows["type"]])
    }


happened, raised = by_camera_and_type(events), by_camera_and_type(alerts)
totals = defaultdict(Counter)
for camera, kind, start, end in zip(
    reviewed["camera"], reviewed["type"], seconds(reviewed["start"]), seconds(reviewed["end"]), strict=True
):
    truth, claims = (
        times[(times >= start) & (times < end)] for times in (happened[camera, kind], raised[camera, kind])
    )
    detected = len(mir_eval.util.match_events(truth, claims, window))
    totals[kind].update(detected=detected, missed=len(truth) - detected, unpaired=len(claims) - detected)
print(json.dumps(totals))
