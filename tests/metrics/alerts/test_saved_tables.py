"""The falls pilot's three tables, saved in the ways that people save tables."""

import csv
from datetime import UTC, datetime, timedelta

import pytest

from tests.labelling.tables.test_workbook import DATE_TIME, workbook
from tests.studies import assert_gives_case, case_options

BEGAN = datetime(2026, 3, 14, 14, 5, tzinfo=UTC)
SYNONYMS = {
    "camera": "Cam",
    "type": "Event type",
    "start": "Begin",
    "end": "Stop time",
    "score": "Confidence",
}


def saved(rows, separator=",", encoding="utf-8", line_end="\n", above=""):
    return (above + "".join(separator.join(row) + line_end for row in rows)).encode(encoding)


def cells(rows, names, change):
    header = rows[0]
    changed = ([change(c) if h in names else c for h, c in zip(header, row, strict=True)] for row in rows[1:])
    return [header, *changed]


def times(rows, write):
    """As if each clip began at one time of day."""
    return cells(rows, ("start", "end"), lambda cell: write(BEGAN + timedelta(seconds=float(cell))))


def epoch(per_second):
    return lambda rows: saved(
        times(rows, lambda time: f"{time.timestamp() * per_second:.3f}".removesuffix(".000"))
    )


def excel_days(time):
    return time.timestamp() / 86_400 + 25_569


def with_date_column(rows):
    header, *rest = times(rows, lambda time: f"{time:%H:%M:%S.%f}")
    return saved([[*header, "Date"], *([*row, "14/03/2026"] for row in rest)])


def with_commas(rows):
    return saved(cells(rows, ("start", "end", "score"), lambda cell: cell.replace(".", ",")), ";")


SAME = {
    "tabs": lambda rows: saved(rows, "\t"),
    "bars": lambda rows: saved(rows, "|"),
    "semicolons": lambda rows: saved(rows, ";"),
    "utf-16": lambda rows: saved(rows, "\t", "utf-16", "\r\n"),
    "byte-order mark": lambda rows: saved(rows, encoding="utf-8-sig", line_end="\r\n"),
    "windows-1252": lambda rows: saved(rows, encoding="cp1252", above="Stürze im März\n"),
    "decimal commas": with_commas,
    "headers": lambda rows: saved([[f" {each.upper()} " for each in rows[0]], *rows[1:]]),
    "names": lambda rows: saved(
        rows[:2] + cells(rows, ("camera", "type"), lambda cell: f" {cell.upper()} ")[2:]
    ),
    "synonyms": lambda rows: saved([[SYNONYMS.get(each, each) for each in rows[0]], *rows[1:]]),
    "title": lambda rows: saved(rows, above="Falls pilot, ward 3\n\n"),
    "empty rows": lambda rows: saved([each for row in rows for each in (row, [""] * len(row), [])]),
    "date column": with_date_column,
    "excel dates": lambda rows: workbook(Sheet1=times(rows, lambda time: (excel_days(time), DATE_TIME))),
    "excel numbers": lambda rows: saved(times(rows, lambda time: f"{excel_days(time):.10f}")),
    "epoch s": epoch(1),
    "epoch ms": epoch(10**3),
    "epoch us": epoch(10**6),
    "percentages": lambda rows: saved(cells(rows, ("score",), lambda cell: f"{float(cell):.1%}")),
}


@pytest.fixture
def score(run, shared, tmp_path):
    def score(save, *options, **expect):
        tables = []
        for name in ("events", "alerts", "reviewed"):
            with (shared / "falls" / f"{name}.csv").open(encoding="utf-8") as file:
                (tmp_path / name).write_bytes(save(list(csv.reader(file))))
            tables += [f"--{name}", name]
        return run("score", *tables, *case_options(shared / "falls"), *options, "--json", **expect)

    return score


@pytest.mark.parametrize("way", SAME)
def test_the_tallies_are_the_same(score, shared, way):
    assert_gives_case(score(SAME[way], "--tz", "UTC"), shared / "falls")


@pytest.mark.parametrize(
    ("form", "cause", "answer"),
    [("%Y-%m-%d %H:%M:%S.%f", "local time", "--tz=UTC"), ("02/03/%Y %H:%M:%S.%fZ", "month", "--day-first")],
)
def test_what_cannot_be_known_is_named(score, shared, form, cause, answer):
    def save(rows):
        return saved(times(rows, lambda time: time.strftime(form)))

    assert cause in score(save, refused=True)
    assert_gives_case(score(save, answer), shared / "falls")
