import pytest

from labelling.errors import Refusal
from labelling.tables import EVENTS, REVIEWED, Field, Shape

COUNTS = Shape("counts", (Field("actual", "number"), Field("predicted", "number")))


def test_spellings_merge_into_the_first(read):
    rows = read("camera,type,start\n Gate ,1.10,1\nGATE,1.1,2\nyard,x,never\n").rows
    assert rows.camera.tolist() == ["Gate", "Gate"]
    assert list(rows.camera.cat.categories) == ["Gate"]
    assert rows.type.tolist() == ["1.10", "1.1"]


def test_an_optional_name_may_be_missing(read):
    assert read("camera,start,end,category\na,0,5,night\n", REVIEWED).rows.type.tolist() == [""]


@pytest.mark.parametrize(
    "column", ["certain yes FALSE -", "certain 1 uncertain -", "uncertain no x -", "Uncertain? 0 true -"]
)
def test_certainty(read, column):
    header, *answers = column.replace("-", "").split(" ")
    table = read(f"camera,type,start,{header}\n" + "".join(f"a,b,1,{each}\n" for each in answers), EVENTS)
    assert table.require_clean().certain.tolist() == [True, False, True]


def test_other_columns_follow_as_text_under_unique_names(read):
    table = read("camera,type,start,row,id,id,score,\na,b,1,7,007,NA,5,\n", columns={"score": ""})
    assert table.extra_columns == ["row (2)", "id", "id (2)", "score (2)"]
    assert table.rows[table.extra_columns].to_numpy().tolist() == [["7", "007", "NA", "5"]]


def test_the_user_names_columns_and_values(read):
    with pytest.raises(
        Refusal, match=r"no column for camera.*'Where', 'At'.*--column camera=.*--set camera="
    ):
        read("Where,At\ngate,5\n")
    table = read("Where,At\ngate,5\n", columns={"camera": "where", "start": "At"}, fixed={"type": "fall"})
    assert table.columns == {"camera": "Where", "start": "At"}
    assert table.rows.iloc[0, :3].tolist() == ["gate", "fall", 5_000_000]
    with pytest.raises(Refusal, match="no column 'When'"):
        read("Where,At\n", columns={"start": "When"})
    with pytest.raises(Refusal, match="'colour' is not a field"):
        read("Where,At\n", fixed={"colour": "red"})


def test_the_plainest_header_wins_and_twins_are_refused(read):
    table = read("file,camera,type,start (frames),start (s),min_score,confidence\nf,a,b,50,2,0.1,0.9\n")
    assert table.columns == {"camera": "camera", "type": "type", "start": "start (s)", "score": "confidence"}
    assert table.notes == ["Read 'confidence' as score."]
    with pytest.raises(Refusal, match="could each be start"):
        read("camera,type,start,Start\na,b,1,2\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (",b,1,2,", "camera is blank"),
        ("#REF!,b,1,2,", "is not a name"),
        ("a,b,,2,", "start is blank"),
        ("a,b,-1,2,", "negative"),
        ("a,b,3,2,", "before the start"),
        ("a,b,1,2,inf", "not a number"),
        ("a,b,1,2,high", "not a number"),
        ("a,b,1,2,85", "no % sign"),
        ("Total,2,3,4,", "totals"),
        ("camera,type,start,end,score", "repeats the header"),
    ],
)
def test_rejects_name_their_cause(read, line, cause):
    table = read(f"camera,type,start,end,score\na,b,1,2,90%\n{line}\n")
    [reject] = table.rejects
    assert (reject.row, len(table.rows)) == (3, 1)
    assert cause in reject.cause


def test_a_total_is_found_under_a_column_that_is_no_field(read):
    table = read("hour,actual,predicted\n9,1,2\n10,3,4\nTotal,4,6\n", COUNTS)
    assert (table.rows.actual.tolist(), table.rejects[0].row) == ([1, 3], 4)


def test_other_columns_may_be_numbers(read):
    shape = Shape("identity", (Field("subject", "name"),), others="number")
    assert read("subject;1;2\nann;0,5;-1e-3\n", shape).rows.iloc[0].tolist() == ["ann", 2, 0.5, -0.001]


@pytest.mark.parametrize(
    ("lines", "decimal", "first"),
    [
        ("1,234;1\n2,5;1", None, 1.234),
        ("1,234;0,5", None, 1.234),
        ("1,234;1\n2.5;1", None, 1234),
        ("1.234;1\n2,5;1", None, 1234),
        ("1.234;1", "point", 1.234),
        ("1.234;1", "comma", 1234),
        ("1,234;1", "point", 1234),
        ("1\xa0234,5;1", None, 1234.5),
    ],
)
def test_the_decimal_mark_comes_from_evidence_or_the_user(read, lines, decimal, first):
    assert read(f"actual;predicted\n{lines}\n", COUNTS, decimal=decimal).require_clean().actual[0] == first


@pytest.mark.parametrize("value", ["1,234", "1.234"])
def test_a_doubtful_decimal_mark_is_refused(read, value):
    with pytest.raises(Refusal, match=f"table.csv, row 3: actual '{value}'.*--decimal"):
        read(f"actual;predicted\n5;1\n{value};1\n", COUNTS)
