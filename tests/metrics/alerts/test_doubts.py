import json

import pytest

from metrics.alerts.store import list_imports
from metrics.schema import open_as_manager
from metrics.systems import find_system

T, HOUR = 1_750_000_000, 3600
RECORD = {"camera": "gate", "type": "a", "start": T}


def hourly(**cameras):
    rows = (f"{camera},a,{T + hour * HOUR + 7}\n" for camera, hours in cameras.items() for hour in hours)
    return "camera,type,start\n" + "".join(rows)


@pytest.mark.parametrize(
    ("name", "text", "sign"),
    [
        ("a.csv", hourly(gate=range(100)), "exactly 100 rows"),
        ("a.csv", hourly(gate=range(9)) + "gate,a", "middle of its last row"),
        ("a.jsonl", f"{json.dumps(RECORD)}\n{json.dumps(RECORD)[:-4]}", "middle of its last record"),
        ("a.json", json.dumps({"events": [RECORD], "NextToken": "x"}), "'NextToken'"),
        ("a.json", json.dumps({"events": [RECORD], "pagination": {"nextPage": True}}), "'nextPage'"),
        ("a.json", json.dumps({"events": [RECORD], "total": 70}), "'total' is 70"),
    ],
    ids=range(6),
)
def test_signs_of_a_cut_stay_with_the_import_until_answered(bring, tmp_path, name, text, sign):
    def kept():
        with open_as_manager(tmp_path / "s.truthreel") as study:
            return " ".join(list_imports(study, find_system(study, "A"))[0].doubts)

    said = bring(name, "--skip-bad-rows", text=text)
    assert sign in said and "--complete" in said and sign in kept()
    for answer in (["--complete"], ["--to", str(T + 200 * HOUR)]):
        assert sign not in bring(name, "--skip-bad-rows", *answer) + kept()


@pytest.fixture
def ten_days(run, bring, tmp_path):
    (tmp_path / "e.csv").write_text(f"camera,type,start\ngate,a,{T + 1}\n")
    spans = "".join(f"{camera},{T},{T + 240 * HOUR}\n" for camera in ("gate", "yard"))
    (tmp_path / "r.csv").write_text(f"camera,start,end\n{spans}")
    run("labels", "import", "s.truthreel", "e.csv", "--reviewed", "r.csv", "--reviewer", "first")


ALL, BROKEN = range(240), [*range(80), *range(150, 240)]


@pytest.mark.parametrize(
    ("gate", "yard", "sign"),
    [
        (range(120), range(120), "no alert after"),
        (range(120, 240), range(120, 240), "no alert before"),
        (BROKEN, BROKEN, "There is no alert for 71 h"),
        (ALL, BROKEN, "'yard' has no alert for 71 h"),
        (ALL, range(90), "'yard' has no alert for 150 h"),
        (ALL, [], "no alert at all for 'yard'"),
    ],
)
def test_a_long_silence_is_put_to_the_user(bring, ten_days, gate, yard, sign):
    said = bring("a.csv", text=hourly(gate=gate, yard=yard))
    assert sign in said and said.count("Warning") == 1


def test_nights_and_silences_that_another_export_fills_are_not(bring, ten_days):
    days = [hour for hour in ALL if not 8 <= hour % 24 < 20]
    bring("1.csv", text=hourly(gate=days[:60], yard=days[:60]))
    assert "Warning" not in bring("2.csv", text=hourly(gate=days[60:], yard=days[60:]))
