"""The scan beside bare decoding, and trail sheets beside the fastest playback that earns credit."""

import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import av

from labelling.clocks import SECOND
from labelling.footage.reel import Reel
from labelling.scan.runner import PROCESSES, scan_pieces
from labelling.scan.survey import Survey
from labelling.scan.trails import FOLDING_PROCESSES, Deck
from labelling.scan.workers import Workers
from labelling.standard import TOP_CREDITED_SPEED
from tests.benchmarks.footage import KINDS, footage
from tests.benchmarks.harness import Measured, inputs_folder, seconds, worst_of
from tests.footage_maker import recording_of, scan_recording
from tests.scenes import Figure, make_yard

SECONDS_A_SHEET = 2


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, TRUTHREEL_HOME=home):
        yield


def decode(path):
    with av.open(path) as video:
        video.streams.video[0].thread_type = "FRAME"
        for _ in video.decode(video=0):
            pass


def scan(quick):
    """From an empty cache, indexing included, in a worker that has started. Both may use every core."""
    length, cases = 40 if quick else 120, {}
    for kind in KINDS:
        path = footage(kind, length)
        piece = recording_of(path), 0
        with empty_cache(), Workers(PROCESSES, urgent=False) as workers:
            workers.submit(bool, scan_recording).result()
            ours = seconds(lambda piece=piece: scan_pieces([piece], workers, 1, bool), repeats=1)
        bare = seconds(lambda path=path: decode(path), repeats=1)
        cases[kind] = Measured(length / ours, length / bare, "bare decoding", "x", more_is_better=True)
    return worst_of(cases)


def sweep(quick):
    """A scanned yard, with a walker every four minutes. Every sheet after the first must be ready."""
    path = inputs_folder() / "quiet-yard.mp4"
    if not path.exists():
        walker = Figure(100, 112, 100, 200, size=(12, 30), pace=30)
        make_yard(path.with_stem("quiet-yard-draft"), 240, [walker], size=(640, 360)).replace(path)
    recording = recording_of(path)
    scan_recording(recording)
    copies = range(12 if quick else 45)
    reel = Reel(replace(recording, id=each, start=each * recording.length) for each in copies)
    with Workers(FOLDING_PROCESSES, urgent=True) as workers:
        deck, cleared, spent = Deck(workers), 0, 0
        deck.deal(Survey(reel, 0, reel.recorded.length), reel.recorded)
        while True:
            asked = time.perf_counter()
            while (sheet := deck.next_sheet(reel.recorded)) is None:
                assert not cleared, "a sheet was not ready when it was asked for"
                time.sleep(0.01)
            if not sheet:
                break
            spent += SECONDS_A_SHEET + (time.perf_counter() - asked if cleared else 0)
            cleared += sum(each.strip.end - each.strip.start for each in sheet if not each.crowded)
            time.sleep(SECONDS_A_SHEET)
    return Measured(
        cleared / SECOND / spent, TOP_CREDITED_SPEED, "the playback cap", "x", more_is_better=True
    )


BENCHMARKS = {"scan": scan, "sweep": sweep}
