"""The whole curve by sed_scores_eval, in its own environment. Only the library's one call is timed.

Its cost grows steeply with a clip's length, so each camera is cut into short clips, at gaps that no match can
cross. That is its best case. Its time is the processor's, which other programs cannot lengthen.
"""

import json
import sys
import time

import numpy as np
from sed_scores_eval import collar_based
from sed_scores_eval.base_modules.scores import create_score_dataframe

ROWS_IN_A_CLIP = 40  # The quickest of 10 to 160.
LENGTH = 0.25

given = np.load(sys.argv[1])
window = float(given["window"])
events = np.column_stack([given["events"], np.zeros(len(given["events"]))])
rows = np.concatenate([events, given["alerts"]])
rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
cuts = [0]
for gap in np.flatnonzero((np.diff(rows[:, 0]) != 0) | (np.diff(rows[:, 1]) > window)) + 1:
    if gap - cuts[-1] >= ROWS_IN_A_CLIP or rows[gap, 0] != rows[gap - 1, 0]:
        cuts.append(gap)

scores, truth = {}, {}
for number, clip in enumerate(np.split(rows, cuts[1:])):
    times, strengths = clip[:, 1] - clip[0, 1] + 1, clip[:, 2]
    raised = times[strengths > 0]
    # Each alert is a short frame at its score, between frames at 0.
    edges = np.concatenate([[0], np.column_stack([raised, raised + LENGTH]).ravel(), [times[-1] + 1]])
    frames = np.zeros((len(edges) - 1, 1))
    frames[1::2, 0] = strengths[strengths > 0]
    scores[str(number)] = create_score_dataframe(frames, edges, ["event"])
    truth[str(number)] = [(each, each + LENGTH, "event") for each in times[strengths == 0].tolist()]

times = []
for _ in range(3 if len(rows) < 10_000 else 1):
    start = time.process_time()
    statistics, _ = collar_based.accumulated_intermediate_statistics(
        scores, truth, onset_collar=window, offset_collar=window
    )
    times.append(time.process_time() - start)
thresholds, counts = statistics["event"]
falling = np.argsort(-thresholds)
print(
    json.dumps(
        {
            "seconds": min(times),
            "threshold": thresholds[falling].tolist(),
            "detected": counts["tps"][falling].tolist(),
        }
    )
)
