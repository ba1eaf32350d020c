"""python -m tests.benchmarks.players.catalogue_loop FOLDER: the seconds that OpenCV takes to list lengths."""

import sys
import time
from pathlib import Path

import cv2

start, lengths = time.perf_counter(), []
for path in Path(sys.argv[1]).rglob("*.mp4"):
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    lengths.append(capture.get(cv2.CAP_PROP_FRAME_COUNT) / capture.get(cv2.CAP_PROP_FPS))
    capture.release()
print(time.perf_counter() - start if min(lengths) > 0 else sys.exit("OpenCV could not read a file."))
