"""What `verify` catches, also from someone who makes the hashes again."""

import shutil
import zipfile
from pathlib import Path

import pytest

from metrics.report.manifest import write_manifest
from metrics.report.verify import verify_folder
from tests.metrics.report.outputs import change, cover_tracks


@pytest.fixture
def folder(run, small, tmp_path, tmp_path_factory):
    """A copy of one report, which is issued only once."""
    if not (issued := tmp_path_factory.getbasetemp() / "small report").exists():
        run("report", small, "--out", issued)
    return shutil.copytree(issued, tmp_path / "out")


def test_it_needs_no_study_and_tells_one_report_from_another(run, small, folder):
    assert run("verify", small, "--json")["sound"]
    Path(small).unlink()
    moved = folder.rename(folder.with_name("moved"))
    (moved / ".DS_Store").write_bytes(b"")
    fingerprint = run("verify", moved, "--json")["fingerprint"]
    assert "verifies" in run("verify", moved, "--fingerprint", fingerprint.upper())
    assert "not the one" in run("verify", moved, "--fingerprint", "0" * 64, refused=True)
    assert "verifies" in run("verify", moved, "--fingerprint", fingerprint[:32])
    assert "at least the first 32" in run("verify", moved, "--fingerprint", fingerprint[:8], refused=True)
    assert "holds no report" in run("verify", ".", refused=True)


def test_each_file_that_is_altered_missing_or_added_is_named(run, folder):
    for path in sorted(folder.iterdir()):
        was = path.read_bytes()
        path.unlink()
        assert verify_folder(folder).faults == [f"{path.name} is missing."]
        if path.name != "SHA256SUMS":
            path.write_bytes(was + b" ")
            assert verify_folder(folder).faults == [f"{path.name} was altered."]
        path.write_bytes(was)
    (folder / "errata.txt").write_bytes(b"")
    assert "errata.txt was added" in run("verify", folder, refused=True)


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        (
            "alerts.csv",
            "500.0,500.0",
            "2001.0,2001.0",
            "figures.json has 1 at /results/0/by_type/fight/detected",
        ),
        ("alerts.csv", "false alarm", "repeat", "alerts.csv gives the outcome 'repeat' in row 3"),
        ("alerts.csv", "500.0,500.0", "soon,soon", "alerts.csv cannot be read"),
        ("reviewed.csv", "3600.0", "7200.0", "camera_days"),
        ("figures.json", '"missed": 1', '"missed": 0', "missed, but the rows give 1"),
        ("record.json", '"after": 10.0', '"after": 999.0', "false_alarms"),
        ("evaluations.json", '"detected": 1', '"detected": 2', "evaluations.json"),
        ("report.html", "<b>1 of 2</b>", "<b>0 of 2</b>", "report.html differs"),
        ("report.html", "</style>", "b { display: none }</style>", "markup"),
        ("report.html", ">The event<", ">An event<", "A chart is not the same"),
        ("report.html", "</body>", "<p>Passed.</p></body>", "report.html differs"),
    ],
)
def test_a_change_is_caught_though_the_hashes_were_made_again(folder, name, old, new, fault):
    change(folder / name, old, new)
    cover_tracks(folder)
    assert fault in " ".join(verify_folder(folder).faults)


def test_a_changed_workbook_and_another_pdf_are_caught(run, small, folder):
    with zipfile.ZipFile(folder / "report.xlsx") as book:
        members = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(folder / "report.xlsx", "w") as book:
        for name, data in members.items():
            book.writestr(name, data.replace(b">1 of 2<", b">0 of 2<"))
    run("report", small, "--out", "kinder", "--before", 2000)
    shutil.copy("kinder/report.pdf", folder)
    write_manifest(folder)
    pdf, workbook = verify_folder(folder).faults
    assert pdf.startswith("report.pdf differs") and workbook.startswith("report.xlsx differs")
    assert "1 of 2" in pdf and "1 of 2" in workbook


def test_a_changed_weight_and_a_kinder_pass_mark_are_caught(pilot, tmp_path):
    folder = shutil.copytree(pilot.with_name("whole"), tmp_path / "out")
    change(folder / "reviewed.csv", ",5.0\r", ",50.0\r")
    change(folder / "record.json", '"least_recall": 0.75', '"least_recall": 0.25')
    cover_tracks(folder)
    faults = " ".join(verify_folder(folder).faults)
    assert "another plan" in faults and "/evaluations/0/false_alarms_per_camera_day" in faults


def test_the_rows_of_a_measure_are_measured_again(run, small, tmp_path):
    Path("items.csv").write_text("actual,predicted\nok,ok\nok,bad\nbad,bad\n", encoding="utf-8")
    Path("counts.csv").write_text("actual,predicted\n1,2\n3,3\n8,6\n", encoding="utf-8")
    run("measures", "add", small, "items", "items.csv", "--positive", "bad")
    run("measures", "add", small, "counts", "counts.csv")
    run("report", small, "--out", "out")
    assert run("verify", "out", "--json")["sound"]
    change(tmp_path / "out/items-1.csv", "ok,bad", "ok,ok")
    cover_tracks(tmp_path / "out")
    assert "/measures/items/accuracy" in run("verify", "out", refused=True)


def test_nothing_outside_the_folder_is_taken_for_part_of_it(folder):
    outside = (folder / "events.csv").rename(folder.with_name("outside.csv"))
    change(folder / "SHA256SUMS", "  events.csv", f"  ../{outside.name}")
    assert verify_folder(folder).faults == ["../outside.csv is missing."]


def test_ties_between_like_events_and_like_alerts_fall_the_same_way(run, small):
    starts = range(4000, 6000, 100)
    events = "".join(f"yard,fight,{start},{coat}\n" for start in starts for coat in ("dark", "light", "red"))
    alerts = "".join(f"yard,fight,{s},{s}-{n}\n" for s in starts for n in range(1 if s % 200 else 4))
    Path("twins.csv").write_text(f"camera,type,start,coat\n{events}", encoding="utf-8")
    Path("raised.csv").write_text(f"camera,type,start,track\n{alerts}", encoding="utf-8")
    Path("yard.csv").write_text("camera,start,end\nyard,0,7200\n", encoding="utf-8")
    run("labels", "import", small, "twins.csv", "--reviewed", "yard.csv", "--reviewer", "second")
    run("alerts", "import", small, "raised.csv", "--system", "A")
    run("report", small, "--out", "out")
    assert "By coat" in Path("out/report.html").read_text(encoding="utf-8")
    assert verify_folder(Path("out")).faults == []


def test_naming_an_earlier_version_slips_no_figure_past(run, small, monkeypatch):
    """A forger's Truthreel makes the record, each rendering and each hash agree."""
    with monkeypatch.context() as forger:
        forger.setattr("metrics.report.gather.version", lambda _: "0.0.1")
        forger.setattr("metrics.report.flows._on_a_clock", lambda length: "99:00:00")
        run("report", small, "--out", "out")
    page, workbook = verify_folder(Path("out")).faults
    assert page.startswith("report.html") and workbook.startswith("report.xlsx")
    assert "The rows do not give 'Reviewed and scored 99:00:00', but 'Reviewed and scored 1:00:00'" in page
