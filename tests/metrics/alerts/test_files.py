import json
import sqlite3
from contextlib import closing, suppress

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labelling.errors import Refusal
from labelling.tables import ReadOptions
from metrics.alerts import documents
from metrics.alerts.choosing import Choice, choose_layout
from metrics.alerts.documents import open_export
from metrics.alerts.formats import Layout, presets
from metrics.alerts.reading import read_export
from metrics.alerts.store import list_imports, load_alerts
from metrics.schema import open_as_manager
from metrics.systems import find_system

T = 1_750_000_000
RECORDS = [{"camera": "Süd", "label": "person", "timestamp": T + n, "confidence": 0.5} for n in (1, 2)]
LINES = [json.dumps(each, ensure_ascii=False) for each in RECORDS]
ELEMENTS = ["<alert>" + "".join(f"<{k}>{v}</{k}>" for k, v in each.items()) + "</alert>" for each in RECORDS]
BOTH = [("Süd", "person", 1, 1, 0.5), ("Süd", "person", 2, 2, 0.5)]
PLAIN = {
    "list.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"exported": T, "data": {"events": RECORDS}}),
    "by-camera.json": json.dumps(
        {
            "camera": "Süd",
            "alerts": [{"type": "person", "time": T + n, "data": {"score": 0.5}} for n in (1, 2)],
        }
    ),
    "pages.json": "".join(json.dumps([each], indent=1) for each in RECORDS),
    "powershell.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "windows.jsonl": "\ufeff" + "\r\n\r\n".join(LINES),
    "mqtt.log": "\n".join(f"[12:00] site/alerts {line}" for line in LINES),
    "one.xml": f"<alerts>{''.join(ELEMENTS)}</alerts>",
    "latin.xml": f"<?xml version='1.0' encoding='ISO-8859-1'?><a>{''.join(ELEMENTS)}</a>".encode("latin-1"),
    "many.log": "\n".join(f"<?xml version='1.0'?>\n{each}" for each in ELEMENTS),
    "stream.log": b"".join(
        b"--boundary\r\nContent-Type: text/xml\r\n\r\n" + each.encode() + b"\r\n--boundary\r\n\xff\xd8<\x00\n"
        for each in ELEMENTS
    ),
}


@pytest.mark.parametrize("name", PLAIN)
def test_obvious_field_names_need_no_mapping(bring, alerts, name):
    bring(name, text=PLAIN[name])
    assert alerts(T) == BOTH


def test_of_several_lists_none_is_dropped_unasked(bring, alerts):
    bring("a.json", text=json.dumps({name: [{"label": "car", "time": T}] for name in ("gate", "yard")}))
    assert [each[0] for each in alerts()] == ["gate", "yard"]
    text = json.dumps({"raised": RECORDS, "muted": [RECORDS[0] | {"timestamp": T + 9}]})
    assert "'raised', 'muted' could each" in bring("b.json", text=text, refused=True)
    assert "Imported 2 alerts" in bring("b.json", "--records", "raised")


def test_a_live_database_is_read_with_its_journal_and_left_alone(bring, alerts, tmp_path):
    folder = tmp_path / "live #1"
    folder.mkdir()
    with closing(sqlite3.connect(folder / "live.db", isolation_level=None)) as db:
        db.executescript("""PRAGMA journal_mode = WAL;
            CREATE TABLE user (password); INSERT INTO user VALUES ('hush');
            CREATE TABLE "the alerts" (camera, label, timestamp, confidence)""")
        db.executemany('INSERT INTO "the alerts" VALUES (:camera, :label, :timestamp, :confidence)', RECORDS)
        before = {each: (each.stat().st_size, each.stat().st_mtime_ns) for each in folder.iterdir()}
        bring(folder / "live.db")
        assert {each: (each.stat().st_size, each.stat().st_mtime_ns) for each in folder.iterdir()} == before
    assert alerts(T) == BOTH
    assert "Imported 0" in bring(folder / "live.db")
    assert [each.name for each in folder.iterdir()] == ["live.db"]
    with open_as_manager(tmp_path / "s.truthreel") as study:
        (row,) = study.rows("SELECT source FROM imports")
    kept = pa.input_stream(pa.py_buffer(row["source"]), compression="zstd").read()
    assert b"person" in kept and b"hush" not in kept


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "cc">]><a>&b;</a>', "entities"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b SYSTEM "other.txt">]><a>&b;</a>'.encode("utf-16"), "entities"),
        ("a.xml", "<a>" * 100_000, "nested more than 200"),
        ("a.xml", "<a>" * 199 + "</a>" * 199, "Choose a format"),
        ("a.json", '{"a":' * 199 + "1" + "}" * 199, "Choose a format"),
        ("a.json", "[" * 100_000, "nested more than 200"),
        ("a.json", json.dumps(RECORDS, indent=1)[:-20], "cut off"),
        ("a.json", "[" + ",\n".join(LINES), "cut off"),
        ("a.xml", PLAIN["one.xml"][:-20], "cut off"),
        ("a.json", "// saved\n" + json.dumps([{"zones": ["a"]}], indent=1), "line 1 column 1"),
        ("a.json", '{"error": "Unauthorized"}', "Choose a format"),
        ("a.jsonl", f"{LINES[0]}\n{{}}\n{LINES[1]}", "line 2: camera is blank"),
        ("a.log", f"{ELEMENTS[0]}\n{ELEMENTS[0][:-9]}\n{ELEMENTS[1]}", "line 2: it is"),
        ("a.json", json.dumps([*RECORDS, RECORDS[0] | {"timestamp": "soon"}]), "record 3: timestamp 'soon'"),
        ("a.db", b"SQLite format 3\0" + b"x" * 999, "database cannot be read"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_are_refused_with_their_cause(bring, name, text, cause):
    assert cause in bring(name, text=text, refused=True)


def test_a_file_over_the_limit_is_not_read(bring, monkeypatch):
    monkeypatch.setattr(documents, "MOST_BYTES", 10)
    assert "larger than" in bring("a.json", text=PLAIN["list.json"], refused=True)


def test_other_values_and_the_rule_are_kept_with_the_import(bring, tmp_path):
    notes = ['a "b" \\ c\nd', "plain"]
    bring(
        "a.json", text=json.dumps([each | {"note": note} for each, note in zip(RECORDS, notes, strict=True)])
    )
    with open_as_manager(tmp_path / "s.truthreel") as study:
        system = find_system(study, "A")
        alerts = load_alerts(study, system, extras=True)
        (kept,) = list_imports(study, system)
    assert alerts["note"].tolist() == notes
    assert kept.rule == "Each record is one alert." and kept.reading["account"]["records"] == 2


@pytest.mark.parametrize("spoilt", [None, "text", b"", pa.compress(bytes(80), "zstd", asbytes=True)])
def test_a_spoilt_packed_copy_changes_nothing(bring, tmp_path, spoilt):
    bring("a.json", text=PLAIN["list.json"])
    with open_as_manager(tmp_path / "s.truthreel") as study:
        sound = load_alerts(study, find_system(study, "A"))
        study.db.execute("UPDATE packed_alerts SET rows = ?", [spoilt])
        assert load_alerts(study, find_system(study, "A")).equals(sound)
    assert sound["score"].tolist() == [0.5, 0.5]


def read(folder, name, data, layout=None):
    (folder / name).write_bytes(data)
    file = open_export(folder / name)
    export = read_export(file, Choice("own", layout) if layout else choose_layout(file), ReadOptions("UTC"))
    account = export.account
    outcomes = (account.alerts, account.merged, account.rejected, *account.filtered.values())
    assert account.records + account.further_types == sum(outcomes) and min(outcomes) >= 0
    assert (account.alerts, account.rejected) == (len(export.table.rows), len(export.table.rejects))
    return export


KEYS = st.sampled_from(
    ["camera", "type", "start", "end", "score", "id", "state", "events", "", "a.b", "*", "#"]
)
SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(T, T + 9),
    st.floats(),
    st.sampled_from(["gate", "-", "on", "off", ""]),
)
VALUES = st.recursive(
    SCALARS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)
SOUND = st.fixed_dictionaries(
    {"camera": st.just("gate"), "type": st.sampled_from(["a", ["a", "b"]]), "start": st.integers(T, T + 9)},
    optional={"state": SCALARS, "id": SCALARS, "score": SCALARS, "end": SCALARS},
)


@settings(max_examples=80)
@given(st.lists(SOUND | st.dictionaries(KEYS, VALUES), min_size=1, max_size=6), st.data())
def test_every_json_record_is_accounted_for(tmp_path_factory, records, data):
    fields = {name: name for name in ("camera", "type", "start", "end", "score", "id", "state")}
    rule = data.draw(st.sampled_from(["each", "latest", "repeats", "states"]))
    layout = data.draw(st.sampled_from([Layout(fields=fields, rule=rule, gap=2), None]))
    text = "\n".join(map(json.dumps, records))
    with suppress(Refusal):
        export = read(tmp_path_factory.getbasetemp(), "a.jsonl", text.encode(), layout)
        assert layout is None or export.account.records == len(records)


@settings(max_examples=100)
@given(st.sampled_from([LINES[0], ELEMENTS[0]]), st.lists(st.integers(1, 60) | st.none(), max_size=6))
def test_a_broken_record_in_a_log_takes_no_other_with_it(tmp_path_factory, record, cuts):
    lines = [record, *(record if cut is None else record[: cut + 7] for cut in cuts)]
    export = read(tmp_path_factory.getbasetemp(), "a.log", "\n".join(lines).encode())
    assert export.table.rows["row"].tolist() == [n for n, line in enumerate(lines, 1) if line == record]
    assert [each.row for each in export.table.rejects] == [
        n for n, line in enumerate(lines, 1) if line != record
    ]


@settings(max_examples=60)
@given(st.data())
def test_damaged_samples_give_alerts_or_a_message(tmp_path_factory, shared, data):
    files = [each for name in presets() for each in sorted((shared / "alert-exports" / name).iterdir())]
    file = data.draw(st.sampled_from([each for each in files if each.suffix not in (".md", ".csv")]))
    damaged = bytearray(file.read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(damaged)))
        damaged[at : at + data.draw(st.integers(0, 30))] = data.draw(st.binary(max_size=3))
    with suppress(Refusal):
        read(tmp_path_factory.getbasetemp(), file.name, bytes(damaged))
