"""The player beside OpenCV, libmpv and QMediaPlayer, to the painted frame. See docs/performance.md."""

import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from labelling.footage.intake import IntakeOptions, accept, probe_files, propose
from labelling.study import Study
from tests.benchmarks.footage import FPS, KINDS, footage
from tests.benchmarks.harness import Measured, inputs_folder, worst_of
from tests.benchmarks.players.contest import PEERS, against_best, ours, peers, peers_python, run_module

_SECONDS = 120
_FILES = 1000


def _trials(trial, options, seconds=_SECONDS):
    """A trial on each kind of footage. `options` is given the GOP's length in frames."""
    return {kind: (trial, str(footage(kind, seconds)), options(gop)) for kind, (_, gop) in KINDS.items()}


def _places(gop, count):
    """Up to 11 frames, far apart and out of order, and spread evenly over the places within a GOP."""
    return [(1 + 5 * each % 11) * 250 + int((each + 0.5) / count * gop) for each in range(count)]


def _latency(trials):
    return worst_of(against_best(ours(trials), peers(trials), "ms"))


def _speed(trials, previews=False, **which):
    return worst_of(against_best(ours(trials, previews), peers(trials, **which), "x real time", True))


def step_back(quick):
    """In a quick run a peer stops after 0.7 s of steps, which are from the slow end of a GOP."""
    steps = 100 if quick else 200
    trials = _trials("step_back", lambda gop: {"start": 1002, "steps": steps, "seconds": 600})
    brief = _trials("step_back", lambda gop: {"start": 1002, "steps": steps, "seconds": 0.7})
    return worst_of(against_best(ours(trials), peers(brief if quick else trials), "ms"))


def next_label(quick):
    count, pause = (3, 0.7) if quick else (11, 1)
    return _latency(
        _trials("jumps", lambda gop: {"places": _places(gop, count), "pause": pause, "hinted": True})
    )


def cold_seek(quick):
    count = 3 if quick else 11
    return _latency(
        _trials("jumps", lambda gop: {"places": _places(gop, count), "pause": 0.3, "hinted": False})
    )


def scrub(quick):
    trials = _trials(
        "scrub", lambda gop: {"places": _places(gop, 11), "gop": gop, "seconds": 1 if quick else 20}
    )
    theirs = peers(trials)
    with_previews = against_best(ours(trials, previews=True), theirs, "ms")
    cases = against_best(ours(trials), theirs, "ms")
    return worst_of(cases | {f"{kind} previews": each for kind, each in with_previews.items()})


def _flat_out(every, frames_apart, seconds, length=_SECONDS):
    def options(gop):
        apart = frames_apart or gop
        return {"every": every, "frames_apart": apart, "seconds": seconds, "most": length * FPS // apart - 8}

    return _trials("flat_out", options, length)


def decode(quick):
    return _speed(_flat_out("frame", 1, 1.5 if quick else 6))


def skim(quick):
    """Only mpv can be told to decode keyframes alone."""
    return _speed(_flat_out("keyframe", None, 2 if quick else 10, length=600), names=["libmpv"])


def grid(quick):
    """A quick run has only the best peer, as the others take long to open nine of."""
    names = ["libmpv"] if quick else PEERS
    return _speed(_flat_out("half second", 12, 1.5 if quick else 4), previews=True, names=names)


def catalogue(quick):
    """The files are hard links to a minute of each kind, named as a recorder would name them."""
    sources = [footage(kind, 60) for kind in KINDS]
    with tempfile.TemporaryDirectory(dir=inputs_folder()) as scratch:
        for number in range(_FILES):
            moment = datetime(2025, 6, 14, tzinfo=UTC) + timedelta(minutes=number)
            Path(scratch, f"cam{number % 10}_{moment:%Y%m%d_%H%M%S}.mp4").hardlink_to(sources[number % 3])
        peer = run_module(peers_python(), "catalogue_loop", scratch)
        with Study.create(Path(scratch, "a.truthreel"), "UTC") as study:
            start = time.perf_counter()
            proposal = propose(study, probe_files([Path(scratch)]), IntakeOptions())
            accept(study, proposal)
            took = time.perf_counter() - start
    assert len(proposal.new) == _FILES, proposal.summary()
    return Measured(took, peer, "OpenCV", "s")


BENCHMARKS = {
    "step-back": step_back,
    "next-label": next_label,
    "scrub": scrub,
    "skim": skim,
    "grid": grid,
    "catalogue": catalogue,
    "cold-seek": cold_seek,
    "decode": decode,
}
