import pandas as pd
import pytest

from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks, queue_free_reviews
from labelling.study import Study
from tests.studies import at, gate_study, write_table

ITEMS = ("actual,predicted", ("=ok", "=ok"), ("<b>$x$", "=ok"), ("<b>$x$", "<b>$x$"), ("門", "門"))


@pytest.fixture
def counted_study(tmp_path):
    """One reviewer counted 2, 4 and 6 people at 1, 5 and 21 s past noon."""
    with gate_study(tmp_path) as study:
        review = Review(study, queue_free_reviews(study)[0])
        for second, value in ((1, 2), (5, 4), (21, 6)):
            review.set_count(at(second), "people", value)
        yield study


def add_series(run, study, *rows, options=(), header="camera,start,count", refused=False):
    path = write_table(study.path.with_name("series.csv"), header, *rows)
    return run("measures", "add", study.path, "count-series", path, *options, "--json", refused=refused)


def test_a_count_meets_the_latest_fresh_reading_and_none_is_not_zero(run, counted_study, tmp_path):
    readings = [("Gate", 5.04, 90), ("Gate", 1, 3), ("Gate", 0, 90), ("Gate", 3, 7), ("yard", 20, 90)]
    found = add_series(run, counted_study, *readings, options=["--tolerance", 2])
    assert (found["counts"], found["without_reading"], found["rss"], found["bias"]) == (2, 1, 10, 2)
    assert "no reading" in found["warnings"][0]
    assert "'yard'" in found["warnings"][1]
    run("report", counted_study.path, "--out", "out")
    rows = pd.read_csv(tmp_path / "out/count-series-1.csv")
    assert rows["predicted"].fillna(-1).tolist() == [3, 7, -1]
    assert rows["time"][0] == "2026-06-14T12:00:01.000+00:00"


def test_two_reviewers_of_one_moment_count_once(run, counted_study):
    with Study(counted_study.path, "second") as other:
        Review(other, list_tasks(other)[0]).set_count(at(1), "People", 4)
    found = add_series(run, counted_study, ("gate", 0, 3), ("gate", 4, 4), ("gate", 20, 6))
    assert (found["counts"], found["rss"]) == (3, 0)
    assert "disagree on 1 count" in found["warnings"][0]


def test_among_several_things_the_right_one_is_compared(run, counted_study):
    Review(counted_study, list_tasks(counted_study)[0]).set_count(at(1), "cars", 1)
    rows, header = [("gate", 0, 2, "people"), ("gate", 0, 5, "Cars")], "camera,start,count,type"
    assert "Say which" in add_series(run, counted_study, *rows, header=header, refused=True)
    assert add_series(run, counted_study, *rows, header=header, options=["--what", "cars"])["bias"] == 4


def test_a_series_may_come_before_any_count(run, tmp_path):
    with gate_study(tmp_path) as study:
        found = add_series(run, study, ("gate", 0, 2))
    assert (found["counts"], found["rmse"]) == (0, None)
    run("report", study.path, "--out", "out")
    assert "No reviewer has recorded" in (tmp_path / "out/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([("Cam 1", 0, 2)], [], "no camera in common"),
        ([("gate", 0, 2), ("gate", 0, 3)], [], "Row 3 gives another count"),
        ([("gate", 0, -1)], [], "cannot be negative"),
        ([("gate", 0, 1)], ["--tolerance", "nan"], "tolerance must be"),
        ([("gate", 0, 1)], ["--positive", "x"], "does not apply"),
    ],
)
def test_a_refused_series_is_not_kept(run, counted_study, rows, options, cause):
    assert cause in add_series(run, counted_study, *rows, options=options, refused=True)
    assert run("measures", "list", counted_study.path, "--json") == []


def test_a_table_outlives_its_file_and_can_be_mended_and_withdrawn(run, tmp_path):
    run("new", "s.truthreel", "--tz", "UTC")
    path = write_table(tmp_path / "line.csv", *ITEMS)
    run("measures", "add", "s.truthreel", "items", path)
    added = run("measures", "add", "s.truthreel", "items", path, "--positive", "=ok", "--json")
    write_table(path, *ITEMS[:-1], ("門", "=ok"))
    assert "Another table" in run("measures", "add", "s.truthreel", "items", path, refused=True)
    assert run("measures", "show", "s.truthreel", "LINE", "--json") == added
    assert added["precision"] == 0.5
    run("measures", "withdraw", "s.truthreel", "line")
    assert "no table called" in run("measures", "show", "s.truthreel", "line", refused=True)


def test_a_report_of_tables_alone_keeps_text_as_text(run, tmp_path):
    run("new", "s.truthreel", "--tz", "UTC")
    run("measures", "add", "s.truthreel", "items", write_table(tmp_path / "line.csv", *ITEMS))
    faces = [(name, number + 0.1 * shift) for number, name in enumerate("abc") for shift in (0, 1, 3)]
    run(
        "measures", "add", "s.truthreel", "identity", write_table(tmp_path / "faces.csv", "subject,x", *faces)
    )
    out = tmp_path / "out"
    run("report", "s.truthreel", "--out", out)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2
    assert "<b>$x$" not in page
    assert "&lt;b&gt;$x$</text>" in page
    assert pd.read_csv(out / "items-1.csv")["actual"][0] == "'=ok"
