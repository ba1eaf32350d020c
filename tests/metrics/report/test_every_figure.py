"""No figure of a full report can be changed unnoticed, whichever version it claims to be from."""

import json
import random
import re
import shutil
from dataclasses import replace

import pytest
from matplotlib.backends.backend_svg import RendererSVG

from metrics.agreement.figures import measure_agreement
from metrics.charts.svg import to_svg
from metrics.ground import Ground
from metrics.measures.store import list_measures, measure_section
from metrics.plan.budget import measured_speed
from metrics.report.drawn import read_drawing, same_chart
from metrics.report.manifest import read_manifest
from metrics.report.printed import pdf_difference
from metrics.report.recomputed import Recomputed, differences
from metrics.report.record import FORMAT
from metrics.report.shown import html_difference, read_page
from metrics.report.verify import verify_folder
from metrics.schema import open_as_manager
from metrics.trend.model import Record
from tests.metrics.report.full import HERE, full_report, tables
from tests.metrics.report.outputs import change, cover_tracks, everything_in, figures_of

TYPED = re.compile(
    r"format|issued|log_entry|cost/hourly|standard/(version|zones)|plan/(version|plan/.*)|(settings|conditions|claims)/.*"
    r"|results/(system|rules|planned|draws)/.*|results/overruled|measures/given/.*"
)
"""The numbers of record.json: what was chosen, typed or drawn, and the counts of what could not be used."""


def numbers(value, path=()):
    """Each, as its key without list positions, what holds it, and its place there."""
    for place, each in value.items() if isinstance(value, dict) else enumerate(value):
        key = (*path, place) if isinstance(value, dict) else path
        if isinstance(each, dict | list):
            yield from numbers(each, key)
        elif isinstance(each, int | float) and not isinstance(each, bool):
            yield "/".join(key), value, place


def each_changed(document):
    """Changes one number at a time, and gives its key."""
    for key, holder, place in list(numbers(document)):
        was = holder[place]
        holder[place] = was + max(1, was // 10**6) if isinstance(was, int) else was * 0.999 or 0.001
        yield key
        holder[place] = was


# One test, as issuing the report and working it out again take nearly all of the time.
def test_each_figure_is_the_studys_and_none_can_be_changed(tmp_path, subtests):
    path, folder = full_report(tmp_path)
    due = Recomputed(folder, read_manifest(folder))
    assert due.findings() == ([], [])
    for check in (agrees_with_the_study, json_is_worked_out, pages_are_worked_out, charts_are_redrawn):
        with subtests.test(check.__name__):
            check(path, folder, due)


def agrees_with_the_study(path, folder, due):
    figures = figures_of(folder)
    with open_as_manager(path) as study:
        (evaluation,) = Ground(study).evaluate_all()
        measures = {each.name: measure_section(study, each).figures for each in list_measures(study)}
        assert due.dossier.agreement == measure_agreement(study)
        assert figures["review"]["footage_hours_an_hour"] == pytest.approx(measured_speed(study))
    assert figures["review"]["cost"] == 30 * figures["review"]["working_hours"] > 0
    assert not list(differences(figures["measures"], json.loads(json.dumps(measures))))
    assert due.dossier.evaluations[0].doubts == evaluation.doubts != []
    hours = {reason: length / 3.6e9 for reason, length in evaluation.hours["intrusion"].flow()}
    assert figures["results"][0]["hours"]["intrusion"] == pytest.approx(hours) and len(hours) > 1
    words = everything_in(folder)
    assert "Worse than before" not in words, "That drop was between two earlier evaluations."
    assert "Recall fell from 90%" in words and "System A: 0.5 s ahead" in words
    assert "PLATE" not in words and str(tables()["identity"].height[0])[:8] not in words


def json_is_worked_out(path, folder, due):
    record, trend = (json.loads((folder / f"{name}.json").read_bytes()) for name in ("record", "trend"))
    assert [key for key, _, _ in numbers(record) if not TYPED.fullmatch(key)] == []
    for name, faults in (("figures.json", due.figures_faults), ("evaluations.json", due.evaluations_faults)):
        document = json.loads(was := (folder / name).read_bytes())
        for key in each_changed(document):
            (folder / name).write_text(json.dumps(document), encoding="utf-8")
            assert faults(), key
        (folder / name).write_bytes(was)
    earlier = trend["lines"][0]["earlier"][0]
    for key in each_changed(earlier):
        if not re.match("issued|footage|rules|threshold|.*heaviest", key):
            assert Record.model_validate(earlier).discrepancy(), key


def pages_are_worked_out(path, folder, due):
    page = (folder / "report.html").read_text(encoding="utf-8")
    words = re.sub("<svg.*?</svg>|<head>.*</head>", "", page, flags=re.DOTALL)
    digits = [each.start() for each in re.finditer(r"(?<![\w#])\d(?=[^>]*<)", words)]
    assert len(digits) > 500
    for at in random.Random(0).sample(digits, 30):
        altered = f"{words[:at]}{(int(words[at]) + 1) % 10}{words[at + 1 :]}"
        assert html_difference(altered, words).in_a_figure, words[at - 40 : at + 40]
    assert html_difference(words.replace("A: inconclusive", "A: pass"), words).in_a_figure


def charts_are_redrawn(path, folder, due):
    page = (folder / "report.html").read_text(encoding="utf-8")
    lines, charts = read_page(page), re.findall("<svg.*?</svg>", page, flags=re.DOTALL)
    # The last marker that the trend's first panel draws is an evaluation's recall.
    *_, marker = re.finditer(r'(?<= y=")[\d.]+(?=" style="fill: #)', charts[-1].partition('"axes_2"')[0])
    moved = read_drawing(f"{charts[-1][: marker.start()]}{float(marker[0]) + 4}{charts[-1][marker.end() :]}")
    assert not same_chart(moved, read_drawing(charts[-1]))
    *_, last = (place for place, each in enumerate(lines) if each.chart)
    lines[last] = replace(lines[last], chart=moved)
    assert "A chart is not the same" in pdf_difference(lines, folder / "report.pdf")


def test_another_font_raises_no_alarm_over_a_chart(monkeypatch):
    def drawn(lift=0):
        def chart(figure, ink):
            axes = figure.subplots()
            axes.plot([1, 20, 300], [3, 1 + lift, 2], "o-", label="A")
            axes.set(title="Recall", xlabel="Days", ylabel="Share", ylim=(0, 4))
            axes.legend()

        return read_drawing(to_svg(chart, (7, 3)))

    issued = drawn()
    monkeypatch.setattr(
        RendererSVG, "get_text_width_height_descent", lambda _, text, *a, **k: (9 * len(text), 14, 3)
    )
    assert (drawn().panels[0] != issued.panels[0]).any()
    assert same_chart(issued, drawn()) and not same_chart(issued, drawn(lift=0.05))


@pytest.fixture
def kept(tmp_path):
    shutil.unpack_archive(HERE / f"format-{FORMAT}.zip", tmp_path)
    return tmp_path


@pytest.mark.parametrize("archive", sorted(HERE.glob("format-*.zip")), ids=lambda path: path.stem)
def test_a_later_version_verifies_a_folder_of_each_format(archive, tmp_path, monkeypatch):
    shutil.unpack_archive(archive, tmp_path)
    monkeypatch.setattr("metrics.report.recomputed.version", lambda _: "99.0")
    monkeypatch.setattr(
        "metrics.report.summary._TERMS", "A camera-day lasts 24 hours, and a range is a 95% one."
    )
    found = verify_folder(tmp_path)
    assert found.faults == [] and len(found.skipped) == 2
    assert all(
        "only the figures were compared" in each and each in found.sentences() for each in found.skipped
    )


def test_a_later_format_is_refused(run, kept):
    change(kept / "record.json", f'"format": {FORMAT}', f'"format": {FORMAT + 1}')
    cover_tracks(kept)
    assert "with a later Truthreel" in run("verify", kept, refused=True)


def test_each_kind_of_row_gives_its_figures(kept):
    changes = {
        "excluded.csv": ("3120.0", "3000.0", "/results/0/hours/intrusion/Not reviewed"),
        "flawed.csv": ("14:15:00", "14:25:00", "/verdicts/0/reservations"),
        "reviews.csv": ("360.0", "300.0", "/review/cost"),
        "second-reviews.csv": ("720.0", "700.0", "/review/seconds_compared"),
        "agreement.csv": ("second,dock,intrusion", "second,dock,loitering", "/review/kappa"),
        "identity-1.csv": (",0,0\r", ",5,5\r", "/measures/identity/auroc"),
        "identity-1-spread.csv": ("\n0.", "\n1.", "/measures/identity/expected_confusion"),
    }
    for name, (old, new, _) in changes.items():
        change(kept / name, old, new)
    trend = json.loads((kept / "trend.json").read_bytes())
    first, second = trend["lines"][0]["earlier"]
    first["recall"]["days"], second["recall"]["low"] = None, 0.55
    (kept / "trend.json").write_text(json.dumps(trend), encoding="utf-8")
    due = Recomputed(kept, read_manifest(kept))
    (fault, *_), (skipped,) = due.findings()
    assert "not those of their daily counts" in fault and "1 earlier evaluation" in skipped
    found = " ".join(differences(figures_of(kept), json.loads(json.dumps(due.report.figures))))
    assert [name for name, (_, _, where) in changes.items() if where not in found] == []
