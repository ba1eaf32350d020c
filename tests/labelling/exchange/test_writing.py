import csv
import json
from dataclasses import replace

import pytest
from pympi.Elan import Eaf

from labelling.exchange.writing import label_set
from labelling.footage.catalogue import all_recordings
from labelling.study import Study
from labelling.tables import EVENTS, REVIEWED, read_table
from tests.labelling.exchange.samples import ELAN, add, save
from tests.reviewers import reviewed_twice
from tests.studies import assert_gives_case, at, case_options, gate_study


def contents(path):
    with Study(path) as study:
        labels = label_set(study)
    return [
        sorted(json.dumps(row, sort_keys=True) for row in each.to_dict("records"))
        for each in vars(labels).values()
    ]


def bring_back(run, study, folder, kind):
    source = folder / {"csv": "events.csv", "boris": "aggregated-events.csv", "elan": ""}[kind]
    run("labels", "import", study, source, "--reviewed", folder / "reviewed.csv", "--reviewer", "Bob")


@pytest.mark.parametrize("kind", ["csv", "boris", "elan"])
def test_the_falls_pilot_gives_the_same_tallies_after_a_round_trip(run, shared, tmp_path, kind):
    falls = shared / "falls"
    for study in ("a.truthreel", "b.truthreel"):
        run("new", study, "--tz", "UTC")
    bring_back(run, "a.truthreel", falls, "csv")
    assert "does not carry" in run("labels", "export", "a.truthreel", "--out", "out", "--format", kind)
    bring_back(run, "b.truthreel", tmp_path / "out", kind)
    run("alerts", "import", "b.truthreel", falls / "alerts.csv", "--system", "A")
    assert_gives_case(run("score", "b.truthreel", *case_options(falls), "--json"), falls)


@pytest.mark.parametrize("kind", ["csv", "boris", "elan"])
def test_a_round_trip_keeps_everything_and_writes_no_formula(run, gate, tmp_path, kind):
    events = [
        ("gate", "fall", 1, 6, "yes", "=cmd()", "door", "<&>", "long"),
        ("gate", "fall", 2, 3, "no", "", "", "-1", ""),
        ("gate", "@odd #2", 7, 21, "yes", "'quoted", "", "", ""),
    ]
    header = "camera,type,start,end,certain,note,zone,force,attribute:duration"
    add(gate, events, [("gate", 0, 8, ""), ("gate", 20, 24, "fall")], header=header)
    run("labels", "export", gate.path, "--out", "out", "--format", kind)
    for table in (tmp_path / "out").glob("*.csv"):
        cells = [cell for row in csv.reader(table.read_text("utf-8-sig").splitlines()) for cell in row]
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    (tmp_path / "again").mkdir()
    with gate_study(tmp_path / "again") as other:
        bring_back(run, other.path, tmp_path / "out", kind)
    assert contents(other.path) == contents(gate.path)


def test_labels_with_no_footage_are_live_in_boris_and_counted_out_of_elan(run, empty, tmp_path):
    add(
        empty, [("yard", "fall", 1, 1), ("clip", "fall", "12:48:03.123456", "12:48:04")], [("yard", 0, 9, "")]
    )
    assert "no footage: 1 label" in run("labels", "export", empty.path, "--out", "elan", "--format", "elan")
    for kind in ("boris", "csv"):
        run("labels", "export", empty.path, "--out", kind, "--format", kind)
        run("new", f"{kind}.truthreel", "--tz", "UTC")
        bring_back(run, f"{kind}.truthreel", tmp_path / kind, kind)
        assert contents(tmp_path / f"{kind}.truthreel") == contents(empty.path)


def test_elan_gets_no_overlap_on_a_tier_and_no_empty_annotation(run, gate, tmp_path):
    add(gate, [("gate", "fall", 1, 3), ("gate", "fall", 2, 2)], [("gate", 0, 4, "")])
    run("labels", "export", gate.path, "--out", "out", "--format", "elan")
    [path] = (tmp_path / "out").glob("*.eaf")
    eaf = Eaf(str(path))
    assert {tier: eaf.get_annotation_data_for_tier(tier) for tier in eaf.tiers} == {
        "fall": [(1000, 3000, "")],
        "fall #2": [(2000, 2001, "")],
        "loitering": [],
    }


def test_other_tools_keep_a_stretched_files_own_times(run, gate, tmp_path, monkeypatch):
    [recordings] = all_recordings(gate).values()
    recordings[-1] = replace(recordings[-1], stretch=2.0, length=8_000_000)
    for module in ("exchange.placing", "footage.catalogue"):
        monkeypatch.setattr(f"labelling.{module}.camera_recordings", lambda *_: recordings)
    run("labels", "import", gate.path, save(tmp_path / "a.eaf", ELAN), "--watched-whole", "--reviewer", "Ann")
    labels = label_set(gate)
    assert (list(labels.events["start"]), set(labels.reviewed["end"])) == ([at(22), at(24)], {at(28)})
    run("labels", "export", gate.path, "--out", "out", "--format", "elan")
    [path] = (tmp_path / "out").glob("*.eaf")
    assert Eaf(str(path)).get_annotation_data_for_tier("fall") == [(1000, 2000, "by the door")]


def test_one_reviewers_work_is_exported_and_nothing_is_overwritten(run, empty, tmp_path):
    add(empty, [("yard", "fall", 1, 2)], [("yard", 0, 9, "")])
    add(empty, [("yard", "fall", 5, 6)], [("yard", 4, 9, "")], "Bob")
    run("labels", "export", empty.path, "--out", "out", "--reviewer", "bob")
    assert "never overwrites" in run("labels", "export", empty.path, "--out", "out", refused=True)
    assert list(read_table(tmp_path / "out/events.csv", EVENTS).rows["start"]) == [at(5)]
    assert list(read_table(tmp_path / "out/reviewed.csv", REVIEWED).rows["start"]) == [at(4)]
    assert "'Ann', 'Bob'" in run(
        "labels", "export", empty.path, "--out", "x", "--reviewer", "Eve", refused=True
    )


def test_an_import_needs_its_reviewed_time_and_is_all_or_nothing(run, gate, tmp_path):
    file = save(tmp_path / "a.eaf", ELAN.replace(' TIME_VALUE="2500"', ""))
    command = ("labels", "import", gate.path, file, "--reviewer", "Ann")
    assert "--watched-whole" in run(*command, refused=True)
    assert "tier 'visitor', annotation a2: it is not aligned" in run(
        *command, "--watched-whole", refused=True
    )
    assert run("labels", "list", gate.path, "--json") == []
    assert "Imported 1 label." in run(*command, "--watched-whole", "--skip-bad-rows")
    assert label_set(gate).reviewed.values.tolist() == [["gate", "fall", at(20.5), at(24)]]


def test_a_second_reviewers_own_work_comes_with_their_time(gate):
    reviewed_twice(gate, [(1, 2)], [(5, 6)])
    first, second = label_set(gate, "Ana"), label_set(gate, "Ben")
    assert list(second.events["start"]) == [at(5)]
    assert len(second.reviewed) and second.reviewed.equals(first.reviewed)
