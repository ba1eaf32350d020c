import csv
from datetime import datetime

import pytest


@pytest.fixture
def bring(run, tmp_path):
    """Import a file, or text under a file name, into a study in Berlin. Gives what was printed."""
    run("new", "s.truthreel", "--tz", "Europe/Berlin")

    def bring(file, *options, text=None, **expect):
        if text is not None:
            (tmp_path / file).write_bytes(text.encode() if isinstance(text, str) else text)
        return run("alerts", "import", "s.truthreel", file, "--system", "A", *options, **expect)

    return bring


def _seconds(time):
    return datetime.fromisoformat(time).timestamp() if isinstance(time, str) else time


@pytest.fixture
def alerts(run):
    """camera, type, start, end and score, with times in seconds from `since`."""

    def alerts(since=0):
        found = run("alerts", "list", "s.truthreel", "--json")
        times = [[round(_seconds(each[edge]) - since, 6) for edge in ("start", "end")] for each in found]
        rows = [
            (each["camera"], each["type"], *span, each["score"])
            for each, span in zip(found, times, strict=True)
        ]
        return sorted(rows, key=str)

    return alerts


@pytest.fixture
def expected(shared):
    def expected(folder):
        with (shared / "alert-exports" / folder / "expected.csv").open(encoding="utf-8") as file:
            rows = [
                (camera, name, _seconds(start), _seconds(end or start), float(score) if score else None)
                for camera, name, start, end, score in list(csv.reader(file))[1:]
            ]
        return sorted(rows, key=str)

    return expected
