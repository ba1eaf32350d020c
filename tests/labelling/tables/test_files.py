import pytest

from labelling import tables
from labelling.errors import Refusal
from labelling.tables import ALERTS, EVENTS, REVIEWED, cells, delimited, files, guess_columns, read_table

CLEAN = "camera,type,start,end,score\nSüd,fall,2.832,3.5,0.591\nNA,007,1250,,\n"
VALUES = [["Süd", "fall", 2_832_000, 3_500_000, 0.591], ["NA", "007", 1_250_000_000, 1_250_000_000, -1]]


def values(table):
    return table.require_clean().iloc[:, :5].fillna({"score": -1}).to_numpy().tolist()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        *(CLEAN.replace(",", separator) for separator in ("\t", "|", ";", ", ")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",\n", "\n,,,,\n  \n")),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        'Alerts, week 9; site A\nCamera:,all\n"Made\nby hand"\n\n' + CLEAN,
        CLEAN.replace(
            "camera,type,start,end,score", "Camera Name, EVENT_TYPE ,startTime,Stop (s),Confidence"
        ),
        CLEAN.replace("0.591", "59.1 %"),
        CLEAN.replace("0.591", "59.1").replace("score", "score (%)"),
        CLEAN.replace("1250,,", '"1,250.0",n/a,NULL'),
        CLEAN.replace("1250,,\n", "0:20:50"),
        CLEAN.replace("Süd,fall", '"Süd" , "fall"'),
        CLEAN.replace("end", "duration_ms").replace("3.5", "668"),
        "|camera|type|start|end|score|\n|---|:-:|---|---|---|\n|Süd|fall|2.832 s|3.5|.591|\n|NA|007|1250",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, saved):
    assert values(read(saved)) == VALUES


@pytest.mark.parametrize("name", ["侈脆非烙", "Seba 👨‍🔬 ✅", "Voë Fâté-Moçbälô", "Ворота"])
def test_utf8_is_never_taken_for_a_code_page(read, name):
    assert list(read("camera,type,start\n" + f"{name},fall,2.832\n" * 7).rows.camera.cat.categories) == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("head_bytes", range(200, 240, 4))
def test_the_head_may_end_anywhere(read, monkeypatch, encoding, head_bytes):
    monkeypatch.setattr(delimited, "_HEAD_BYTES", head_bytes)
    table = read(("camera,type,start\n" + "Ворота,fall,1\n" * 40).encode(encoding))
    assert table.require_clean().camera.tolist() == ["Ворота"] * 40


def test_a_change_of_encoding_is_refused(read, monkeypatch):
    monkeypatch.setattr(delimited, "_HEAD_BYTES", 64)
    with pytest.raises(Refusal, match="UTF-8"):
        read(("camera,type,start\n" + "gate,fall,1\n" * 9 + "Süd,fall,1\n").encode("cp1252"))


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    table = read('Title\n\ncamera,type,start,note\na,b,1,"two\nlines"\n\na,b,soon,\na,b,3,x,y\na,b,4,\n')
    assert table.rows.row.tolist() == [4, 8]
    assert table.rows.note.tolist() == ["two\nlines", ""]
    assert [reject.row for reject in table.rejects] == [6, 7]
    with pytest.raises(Refusal, match=r"(?s)table.csv: 2 rows.*row 6: start 'soon'.*row 7: it has 5 cells"):
        table.require_clean()


@pytest.mark.parametrize("rest", ["a,b,3,\n", 'a,b,3,"x"\na,b,4,\n'])
def test_a_stray_quote_does_not_swallow_rows(read, rest):
    with pytest.raises(Refusal, match="row 3 has a quotation mark"):
        read('camera,type,start,note\na,b,1,\na,b,2,"oops\n' + rest)


def test_data_above_the_header_is_no_title(read):
    assert [reject.row for reject in read("a,b,1\ncamera,type,start\na,b,2\n").rejects] == [1]


def test_a_header_alone_is_an_empty_table(read):
    rows = read("camera,type,start", EVENTS).require_clean()
    assert rows.empty
    assert [str(kind) for kind in rows.dtypes] == ["category", "category", "int64", "int64", "bool", "int64"]


@pytest.mark.parametrize(
    "content", [b"", b"\n\n", bytes(range(256)), b"\0\0\0 ftypisom", b"PK\x03\x04 broken"]
)
def test_what_is_no_table_is_refused(read, content):
    with pytest.raises(Refusal, match=r"^table\.csv: "):
        read(content)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no such file"):
        read_table(tmp_path / "gone.csv", ALERTS)
    with pytest.raises(Refusal, match="not a file"):
        read_table(tmp_path, ALERTS)


@pytest.mark.parametrize(
    ("module", "limit", "most"),
    [(cells, "MOST_ROWS", 1), (cells, "MOST_COLUMNS", 4), (cells, "MOST_CELLS", 9), (files, "MOST_BYTES", 9)],
)
def test_limits(read, monkeypatch, module, limit, most):
    monkeypatch.setattr(module, limit, most)
    with pytest.raises(Refusal, match="Split it"):
        read(CLEAN)


def test_a_preview_reads_only_the_top(read):
    assert values(read(CLEAN + 'a,"b\n\n', most_rows=1)) == VALUES[:1]


def test_guessing_does_not_refuse_missing_columns(tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("Report\nWhere;What;Timestamp\ngate;fall;12\n")
    assert guess_columns(path, REVIEWED) == (["Where", "What", "Timestamp"], {"start": "Timestamp"})


def test_a_long_file_keeps_its_order_and_first_spellings(read):
    lines = [f"{'Cam' if row < 70_000 else 'CAM'} {row // 60_000},fall,{row}" for row in range(130_000)]
    rows = read("\n".join(["camera,type,start", *lines])).require_clean()
    assert rows.start.tolist() == list(range(0, 130_000_000_000, 1_000_000))
    assert rows.camera.tolist() == ["Cam 0"] * 60_000 + ["Cam 1"] * 60_000 + ["CAM 2"] * 10_000


def test_the_public_tables_read(shared):
    paths = [*shared.glob("cases/*/*.csv"), *shared.glob("falls/*.csv")]
    assert len(paths) > 50
    for path in paths:
        rows = read_table(path, getattr(tables, path.stem.upper())).require_clean()
        assert len(rows) == len(path.read_bytes().splitlines()) - 1
