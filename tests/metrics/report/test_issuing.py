"""Issuing a report from the short path."""

import csv
import hashlib
import re
import zipfile
from pathlib import Path

import pytest
import typst
from pypdf import PdfReader

import resources
from labelling.clocks import MINUTE
from labelling.errors import Cancelled
from labelling.reviews.review import Review
from labelling.reviews.tasks import queue_free_reviews
from metrics.demo import demo_report
from metrics.report import fonts
from metrics.report.blocks import Part, Report, Table, Text
from metrics.report.folder import issue_report
from metrics.report.issued import list_issued
from metrics.report.pages import lay_out, render_html, render_pdf
from metrics.report.printed import pdf_difference
from metrics.report.shown import read_page
from metrics.report.withheld import Disguise
from metrics.report.workbook import write_workbook
from metrics.schema import open_as_manager
from metrics.trend.records import list_records
from tests.metrics.report.outputs import renderings, words_of
from tests.studies import STANDARD, gate_study, watch, write_table

SCRIPTS = ["北门", "カメラ", "정문", "البوابة 3", "שער ראשי", "मुख्य द्वार", "ประตูที่ 5"]
AWKWARD = ['=<b>x</b> #panic("a") $1$', "@ref *b* \\ ]]", "-Склад", "+倉庫 مدخل"]


def test_a_report_is_recorded_and_never_replaced(run, small):
    run("report", small, "--out", "out")
    fingerprint = run("verify", "out", "--json")["fingerprint"]
    assert "out 2" in run("report", small, "--out", "out", refused=True)
    assert run("verify", "out", "--json")["fingerprint"] == fingerprint
    with open_as_manager(Path(small)) as study:
        assert [(each.folder, each.fingerprint) for each in list_issued(study)] == [("out", fingerprint)]


def test_a_report_that_is_stopped_leaves_nothing(small, tmp_path):
    def stop(done, total):
        if done == total - 1:
            raise Cancelled

    (folder := tmp_path / "empty").mkdir()
    with open_as_manager(Path(small)) as study:
        with pytest.raises(Cancelled):
            issue_report(study, folder, progress=stop)
        assert (list(folder.iterdir()), list_issued(study)) == ([], [])
        issue_report(study, folder)
    assert (folder / "report.pdf").is_file()


def test_the_falls_pilot_takes_three_pages_at_most(run, shared):
    falls = shared / "falls"
    run("new", "f.truthreel", "--tz", "UTC")
    run("footage", "add", "f.truthreel", falls / "footage")
    run("standard", "add", "f.truthreel", "fall")
    labels = falls / "events.csv", "--reviewed", falls / "reviewed.csv", "--reviewer", "data set"
    run("labels", "import", "f.truthreel", *labels)
    run("alerts", "import", "f.truthreel", falls / "alerts.csv", "--system", "A")
    for out, options, stills in (("plain", [], 0), ("stills", ["--stills"], 7)):
        run("report", "f.truthreel", "--out", out, "--before", 0.5, "--after", 0, *options)
        assert Path(out, "report.html").read_text(encoding="utf-8").count("<img") == stills
        assert run("verify", out, "--json")["sound"]
    assert len(PdfReader("plain/report.pdf").pages) <= 3
    assert "With twice the tolerance 86% 5,822" in renderings(Path("plain"))[1]
    assert all("1 of 7" in each and "6,987" in each for each in renderings(Path("plain")))


def test_awkward_names_stay_text_everywhere(run, tmp_path):
    kind, system = AWKWARD[:2]
    cameras = [*AWKWARD, "007", "NA", "'quoted", *SCRIPTS]
    day = "2026-06-14T12:{}+02:00".format
    tables = {
        "events.csv": [("camera", "type", "start", "=who"), *((c, kind, day("10:00"), c) for c in cameras)],
        "reviewed.csv": [("camera", "start", "end"), *((c, day("00:00"), day("59:00")) for c in cameras)],
        "alerts.csv": [
            ("camera", "type", "start", "note"),
            *((c, kind, day("30:00"), "a\r=b") for c in cameras),
        ],
    }
    for name, rows in tables.items():
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    run("new", "s.truthreel", "--tz", "Europe/Berlin")
    run("labels", "import", "s.truthreel", "events.csv", "--reviewed", "reviewed.csv", "--reviewer", "first")
    run("alerts", "import", "s.truthreel", "alerts.csv", "--system", system)
    run("report", "s.truthreel", "--out", "out")
    assert run("verify", "out", "--json")["sound"]
    page, pdf, workbook = renderings(out := tmp_path / "out")
    assert all(name in page and name in workbook for name in AWKWARD)
    assert all(name in pdf for name in AWKWARD[:3])
    assert "<b>x" not in (out / "report.html").read_text(encoding="utf-8")
    with zipfile.ZipFile(out / "report.xlsx") as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    for each in out.glob("*.csv"):
        with each.open(encoding="utf-8-sig", newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@"))]


def test_claims_stand_beside_the_measurements(run, small):
    assert "--type" in run("claims", small, "--recall", 0.9, refused=True)
    assert "recall" in run("claims", small, "--type", "fight", "--recall", 95, refused=True)
    run("claims", small, "--type", "Fight", "--recall", 0.999, "--precision", 0.5, "--source", "its tender")
    run("claims", small, "--trained")
    run("report", small, "--out", "out")
    words = renderings(Path("out"))[1]
    assert "Recall, fight 99.9% 50% (1% to 99%) contradicted" in words
    assert "Precision, fight 50% 50% (1% to 99%) not settled" in words
    assert "none yes" in words and "its tender" in words
    assert "recall" not in run("claims", small, "--type", "fight")


def test_speeds_hours_and_cost(run, tmp_path):
    with gate_study(tmp_path) as study:
        review = Review(study, queue_free_reviews(study)[0])
        watch(review, 0, 8)
        watch(review, 20, 24, speed=2)
        review.active = 90 * MINUTE
        review.sign_off()
    write_table(tmp_path / "a.csv", "camera,type,start", ("gate", STANDARD.types[0].name, 2))
    run("alerts", "import", study.path, "a.csv", "--system", "A")
    assert "cannot cost" in run("review-cost", study.path, "nan", refused=True)
    run("review-cost", study.path, 30, "--currency", "EUR")
    run("report", study.path, "--out", "out")
    words = renderings(tmp_path / "out")[1]
    assert "Footage at 1× 8 s Footage at 2× 4 s All review 12 s" in words
    assert "worked for 90 min" in words and "that cost 45.00 EUR" in words


def test_the_demos_report_is_no_look_and_is_made_again_only_after_a_change(run, small, tmp_path):
    with open_as_manager(Path(small)) as study:
        assert demo_report(study, tmp_path) == demo_report(study, tmp_path) == tmp_path / "report/report.html"
        run("alerts", "threshold", small, 0.85)
        assert demo_report(study, tmp_path) == tmp_path / "report 2/report.html"
        assert study.rows("SELECT id FROM log WHERE action = 'look'") == []


def test_a_letter_with_no_font_is_never_an_empty_box(tmp_path, monkeypatch):
    bare = typst.Fonts(include_system_fonts=False, font_paths=[resources.FOLDER / "fonts"])
    for module in ("fonts", "pages"):
        monkeypatch.setattr(f"metrics.report.{module}.fonts", lambda: bare)
    layout = lay_out(
        Report("Site", "", "foot", [Part("Names", [Text(each) for each in SCRIPTS])], False, {}, [])
    )
    pdf, lacking = render_pdf(layout)
    assert set(lacking) == set("北门カメラ정문") and "北 门" in fonts.about_unprintable(lacking)
    (path := tmp_path / "report.pdf").write_bytes(pdf)
    assert "[U+5317][U+95E8]" in words_of(path) and "had no font" in words_of(path)
    page = render_html(layout)
    assert pdf_difference(read_page(page), path) is None
    for old, new in (("北门", "南门"), ("ראשי", "צדדי"), (" 3", " 33")):
        assert pdf_difference(read_page(page.replace(old, new)), path)


def test_a_typed_reason_gives_away_no_part_of_a_name(small):
    for person in ("Tomás van Vega", "Ingrid Vega", "田中太郎", "Иван Петров"):
        with open_as_manager(Path(small), person) as study, study.edit("test"):
            pass
    with open_as_manager(Path(small)) as study:
        disguise = Disguise(study)
    tomas, ingrid, tanaka, ivan = map(
        disguise.person, ("Tomás van Vega", "Ingrid Vega", "田中太郎", "Иван Петров")
    )
    for typed, shown in {
        "TOMAS saw the van, and ingrid's café": f"{tomas} saw the van, and {ingrid}'s café",
        "Ingrid Vega told Mr Vega in Vegas": f"{ingrid} told Mr someone in Vegas",
        "田中さんの依頼": f"{tanaka}さんの依頼",
        "Петров и диван": f"{ivan} и диван",
    }.items():
        assert disguise.in_note(typed) == shown


def test_a_tried_threshold_is_called_so_and_stays_out_of_the_trend(run, small, tmp_path):
    run("report", small, "--out", "tried", "--threshold", 0.95)
    first_page = " ".join(PdfReader(tmp_path / "tried" / "report.pdf").pages[0].extract_text().split())
    assert "at a threshold of 0.95, and not at the live one" in first_page
    assert "For fight, the system always says the same" in first_page
    assert "verifies" in run("verify", "tried")
    with open_as_manager(tmp_path / small) as study:
        assert list_records(study) == []


def test_footage_zones_and_label_files_are_on_record(run, tmp_path):
    with gate_study(tmp_path) as study:
        path, first = study.path, study.rows("SELECT fingerprint FROM recordings ORDER BY start")[0]
        kind = STANDARD.types[0].name
    second = "2026-06-14T12:00:0{}Z".format
    write_table(tmp_path / "events.csv", "camera,type,start", ("gate", kind, second(1)))
    write_table(tmp_path / "time.csv", "camera,start,end", ("gate", second(0), second(3)))
    run("labels", "import", path, "events.csv", "--reviewed", "time.csv", "--reviewer", "first")
    run("alerts", "import", path, "events.csv", "--system", "A")
    corners = "--corner", 0, 0, "--corner", 0.5, 1, "--corner", 1, 0
    run("standard", "add-zone", path, "gate", "fence", *corners)
    for out, options in (("plain", []), ("stills", ["--stills"])):
        run("report", path, "--out", out, *options)
        assert Path(out, "report.html").read_text(encoding="utf-8").count("<img") == len(options)
    digest = hashlib.sha256(Path("time.csv").read_bytes()).hexdigest()
    assert all("(50%, 100%)" in each and digest in each for each in renderings(Path("plain")))
    _, only = Path("plain/footage.csv").read_text(encoding="utf-8").splitlines()
    assert only.endswith(first["fingerprint"]) and run("verify", "stills", "--json")["sound"]


def test_claims_given_one_at_a_time_all_stand(run, small):
    claim = "claims", small, "--system", "A", "--type", "fight"
    run(*claim, "--recall", 0.97)
    run(*claim, "--precision", 0.93)
    run("report", small, "--out", "out")
    assert all(each in renderings(Path("out"))[0] for each in ("97%", "93%"))
    run(*claim)
    run("report", small, "--out", "later")
    assert "97%" not in renderings(Path("later"))[0]


def test_the_workbooks_rows_are_high_enough_and_it_prints_one_page_wide(tmp_path):
    rules = Table("", [], [["Short", "one line"], ["Long", "word " * 30 + "\nand another line"]], words=2)
    write_workbook(Report("T", "", "", [Part("P", [rules])], False, {"results": []}, []), tmp_path / "w.xlsx")
    with zipfile.ZipFile(tmp_path / "w.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert re.findall(r' ht="(\d+)"', sheet) == ["75"] and 'fitToPage="1"' in sheet
