"""Running trials on each player in turn, each in a process of its own, and checking what they painted."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

from tests.benchmarks.footage import LOOP_FRAMES, number_in
from tests.benchmarks.harness import Measured, inputs_folder

PEERS = {"opencv": "OpenCV", "libmpv": "libmpv", "qt": "QMediaPlayer"}

_PACKAGES = ("numpy", "opencv-python-headless", "python-mpv", "PySide6-Essentials", "PySide6-Addons")
_ROOT = Path(__file__).resolve().parents[3]


class Failed(Exception):
    pass


def run_module(python, module, *arguments, given="", **environment):
    command = [str(python), "-m", f"tests.benchmarks.players.{module}", *map(str, arguments)]
    done = subprocess.run(
        command, input=given, capture_output=True, text=True, cwd=_ROOT, env=os.environ | environment
    )
    if done.returncode:
        raise Failed(done.stderr.strip().rpartition("\n")[2] or f"it ended with code {done.returncode}")
    return json.loads(done.stdout)


@cache
def peers_python():
    """The peers are kept out of the project's own environment."""
    folder = inputs_folder() / "peers"
    if not (uv := shutil.which("uv")):
        raise SystemExit("The peers are installed with uv, which is not on the PATH.")
    if not folder.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder, *_PACKAGES], check=True)
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def ours(trials, previews=False):
    """Each case's figure. Scanned and unscanned footage have a cache each."""
    home = inputs_folder() / ("scanned" if previews else "unscanned")
    return _figures(
        sys.executable, "ours", trials, TRUTHREEL_HOME=str(home), BENCHMARK_PREVIEWS="1" * previews
    )


def peers(trials, names=tuple(PEERS)):
    """Each peer's figure for each case. One that is missing, or shows a wrong frame, is left out."""
    figures = {}
    for name in names:
        try:
            figures[PEERS[name]] = _figures(peers_python(), name, trials)
        except Failed as failure:
            print(f"{PEERS[name]} is left out: {failure}", file=sys.stderr)
    if not figures:
        raise SystemExit("No peer could be measured.")
    return figures


def against_best(our_figures, peer_figures, unit, more_is_better=False):
    cases = {}
    for case, figure in our_figures.items():
        name = (max if more_is_better else min)(peer_figures, key=lambda name: peer_figures[name][case])
        cases[case] = Measured(figure, peer_figures[name][case], name, unit, more_is_better)
    return cases


def _figures(python, name, trials, **environment):
    results = run_module(python, "trials", name, given=json.dumps(trials), **environment)
    for case, (_, samples) in results.items():
        for pixels, asked, earlier in samples:
            shown = number_in(np.frombuffer(bytes.fromhex(pixels), np.uint8).reshape(72, 128, 4))
            if (asked - shown) % LOOP_FRAMES > earlier:
                raise Failed(f"in {case} it showed frame {shown} of the loop, not {asked % LOOP_FRAMES}")
    figures = {case: figure for case, (figure, _) in results.items()}
    print(f"{PEERS.get(name, 'Truthreel')}:", *(f"{each:.4g}" for each in figures.values()), file=sys.stderr)
    return figures
