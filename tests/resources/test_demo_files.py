import csv
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import av
import numpy as np
import pytest
from scipy.ndimage import binary_opening, label

from resources.demo import make_demo_files, sites
from resources.demo.shapes import FOCAL, HORIZON, MAST, WIDTH

SITES = {site.camera: site for site in (sites.gate(), sites.yard(), sites.dock())}
SECOND = timedelta(seconds=1)


class Recording(NamedTuple):
    camera: str
    start: datetime
    end: datetime
    path: Path


@pytest.fixture(scope="session")
def progress_calls():
    return []


@pytest.fixture(scope="session")
def demo(tmp_path_factory, progress_calls):
    return make_demo_files(
        tmp_path_factory.mktemp("demo") / "Übung", lambda *call: progress_calls.append(call)
    )


@pytest.fixture(scope="session")
def recordings(demo):
    found = []
    for path in sorted(demo.footage.glob("*/*.mp4")):
        camera = path.parent.name
        start = datetime.strptime(path.name, f"{camera}_%Y%m%d_%H%M%S.mp4").replace(
            tzinfo=ZoneInfo(demo.zone)
        )
        with av.open(path) as container:
            found.append(Recording(camera, start, start + timedelta(microseconds=container.duration), path))
    return found


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [
            row | {edge: datetime.fromisoformat(row[edge]) for edge in ("start", "end")}
            for row in csv.DictReader(file)
        ]


def spans(path):
    return [(row["camera"], row["start"], row["end"]) for row in rows(path)]


def joined(pieces):
    merged = []
    for camera, start, end, *_ in sorted(pieces):
        if merged and merged[-1][0] == camera and merged[-1][2] == start:
            start = merged.pop()[1]
        merged.append((camera, start, end))
    return merged


def within(pieces, camera, start, end):
    return any(camera == name and first <= start <= end <= last for name, first, last in pieces)


def picture(recordings, camera, time):
    (recording,) = (each for each in recordings if each.camera == camera and each.start <= time < each.end)
    seconds = (time - recording.start).total_seconds()
    with av.open(recording.path) as container:
        container.seek(round(seconds * av.time_base))
        frame = next(frame for frame in container.decode(video=0) if frame.time > seconds - 0.05)
        return frame.to_ndarray(format="rgb24").astype(np.int16)


def moved(recordings, camera, time):
    """The rows and columns of the pixels that differ from the empty scene, with which each stretch opens."""
    (opening,) = (
        first for name, first, last in joined(recordings) if name == camera and first <= time < last
    )
    change = np.abs(picture(recordings, camera, time) - picture(recordings, camera, opening))
    blobs, _ = label(binary_opening((change > 16) @ np.ones(3, bool), np.ones((3, 3))))
    return np.nonzero((blobs > 0) & (np.bincount(blobs.ravel()) >= 40)[blobs])  # Less the codec's specks.


def feet(recordings, camera, time):
    """Where on the ground the figure stands, from the lowest pixels that differ from the empty scene."""
    down, across = moved(recordings, camera, time)
    view, depth = SITES[camera].view, FOCAL * MAST / (down.max() - HORIZON)
    aside = (across[down == down.max()].mean() - WIDTH / 2) * depth / FOCAL
    return np.array([aside * view.cos + depth * view.sin, depth * view.cos - aside * view.sin])


def test_intrusions_start_and_end_with_the_feet_at_the_line(demo, recordings):
    labels = [row for row in rows(demo.labels) if row["type"] == "intrusion" and row["certain"] == "true"]
    assert 30 <= len(labels) <= 40
    for row in labels:
        camera, area = row["camera"], SITES[row["camera"]].restricted
        assert area.holds(*feet(recordings, camera, row["start"] + (row["end"] - row["start"]) / 2)), row
        for edge in ("start", "end"):
            place = feet(recordings, camera, row[edge])
            assert area.inset(-0.9).holds(*place) and not area.inset(0.5).holds(*place), (edge, row)


def test_loiterers_stay_put_from_start_to_end(demo, recordings):
    labels = [row for row in rows(demo.labels) if row["type"] == "loitering"]
    assert 12 <= len(labels) <= 16
    for row in labels:
        start, end = row["start"], row["end"]
        times = (start - 1.5 * SECOND, start, end, end + 1.5 * SECOND)
        coming, stay, going = np.linalg.norm(
            np.diff([feet(recordings, row["camera"], time) for time in times], axis=0), axis=1
        )
        assert end - start >= 20 * SECOND
        assert stay < 0.7 and min(coming, going) > 1.2, row


def test_reviewed_time_and_open_tasks_make_up_the_footage(demo, recordings):
    assert joined(spans(demo.reviewed) + demo.open_tasks) == joined(recordings)
    assert all(within(spans(demo.reviewed), *span) for span in spans(demo.labels))


def test_one_stretch_has_a_gap(recordings):
    breaks = [b.start - a.end for a, b in pairwise(recordings) if a.camera == b.camera]
    assert sum(timedelta(0) < pause < timedelta(hours=1) for pause in breaks) == 1


def test_open_tasks_hold_something_to_find(demo, recordings):
    for camera, start, end in demo.open_tasks:
        assert 60 * SECOND <= end - start <= 120 * SECOND
        times = (start + step * SECOND for step in range(0, (end - start).seconds, 4))
        assert sum(len(moved(recordings, camera, time)[0]) > 100 for time in times) >= 5
    assert any(start.hour < 4 for _, start, _ in demo.open_tasks)
    (join,) = (each for each in recordings if within(demo.open_tasks, each.camera, each.end, each.end))
    assert len(moved(recordings, join.camera, join.end)[0]) > 100


def test_alerts_lie_in_recorded_time_and_have_a_visible_cause(demo, recordings):
    for system in demo.systems:
        alerts = rows(system.alerts)
        assert {float(row["score"]) >= system.threshold for row in alerts} == {True, False}
        assert {system.types[row["type"]] for row in alerts} == {"intrusion", "loitering"}
        for row in alerts:
            camera = system.cameras[row["camera"]]
            assert within(joined(recordings), camera, row["start"], row["end"])
            assert len(moved(recordings, camera, row["start"])[0]) > 40, row


def test_files_are_plain_constant_rate_video(recordings):
    assert sum(each.path.stat().st_size for each in recordings) < 60e6
    with av.open(recordings[0].path) as container:
        frames = [(frame.time, frame.key_frame, frame.is_corrupt) for frame in container.decode(video=0)]
    count = (recordings[0].end - recordings[0].start).seconds * 10
    assert frames == [(number / 10, number % 20 == 0, False) for number in range(count)]


def test_progress_counts_up_to_its_total(demo, progress_calls):
    total = progress_calls[0][1]
    assert progress_calls == [(done, total) for done in range(total + 1)]
