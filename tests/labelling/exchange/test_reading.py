import copy
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.exchange import found
from labelling.exchange.found import Choices
from labelling.exchange.reading import read_tool_labels, recognise
from labelling.tables import REVIEWED, read_table
from tests.labelling.exchange.samples import (
    BORIS_TABLE,
    ELAN,
    FIRST,
    SECOND_FILE,
    THIRD,
    actev,
    activity,
    boris_project,
    observation,
    press,
    region,
    save,
    studio_task,
)
from tests.studies import NOON

reusing_fixtures = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


def read(study, content, **choices):
    return read_tool_labels(study, [save(study.path.with_name("labels"), content)], Choices(**choices))


def times(table):
    """Camera, type, and seconds from noon or from a clip's start."""
    rows = table.rows[["camera", "type", "start", "end"]].itertuples(index=False)
    return [(camera, name, *(time % NOON / SECOND for time in span)) for camera, name, *span in rows]


def causes(labels):
    return [reject.cause for reject in labels.events.rejects]


def test_a_boris_observation_of_several_files_loses_its_offset_and_keeps_the_gap(gate):
    presses = [press(103, comment="slips"), press(105, comment="up"), press(106, "shout", "Ann", "loud|None")]
    project = boris_project(one=observation(presses, (SECOND_FILE, THIRD), **{"time offset": 100}))
    labels = read(gate, project)
    assert times(labels.events) == [("gate", "fall", 7, 21), ("gate", "shout", 22, 22)]
    assert labels.events.rows[["note", "subject", "modifier 1"]].values.tolist() == [
        ["slips up", "", ""],
        ["", "Ann", "loud"],
    ]
    assert times(labels.watched_whole(every_type=True)) == [("gate", "", 4, 8), ("gate", "", 20, 24)]
    assert set(labels.watched_whole(every_type=False).rows["type"]) == {"fall", "shout", "fire"}


def test_files_that_the_study_lacks_are_clips_named_by_as_many_folders_as_it_takes(empty):
    files = ("a\\01.avi", "b\\01.avi", "hall.v2.avi")
    labels = read(empty, boris_project(one=observation([press(3), press(5), press(9, "shout")], files)))
    assert times(labels.events) == [("a/01", "fall", 3, 4), ("hall.v2", "shout", 1, 1)]
    assert "Ended 1 label" in labels.events.notes[-1]


def test_only_the_observed_interval_was_watched_and_creation_dates_are_taken_off(gate):
    one = observation([press(1_700_000_002, "shout")], media_creation_date_as_offset=True)
    one["media_info"]["media_creation_time"] = {one["file"]["1"][0]: 1_700_000_000}
    labels = read(gate, boris_project(one=one | {"observation time interval": [1, 3]}))
    assert times(labels.events) == [("gate", "shout", 2, 2)]
    assert times(labels.watched_whole(every_type=True)) == [("gate", "", 1, 3)]


def test_unpaired_unknown_and_misplaced_presses_are_rejected_with_their_place(gate):
    presses = [press(1), press(2), press(3), press(1, "wave"), press(60, "shout"), press("NA", "shout")]
    labels = read(gate, boris_project(one=observation(presses)))
    assert labels.events.rows.empty
    assert sorted(cause.split(":")[0] for cause in causes(labels)) == [
        f"observation 'one', event {number}" for number in range(1, 7)
    ]


def test_two_viewings_of_one_video_are_not_added_together_unasked(gate):
    project = boris_project(ann=observation([press(1, "shout")]), bob=observation([press(2, "shout")]))
    with pytest.raises(Refusal, match="'ann' and 'bob' both label"):
        read(gate, project)
    assert times(read(gate, project, only=("B*",)).events) == [("gate", "shout", 2, 2)]
    with pytest.raises(Refusal, match="Choose from 'ann', 'bob'"):
        read(gate, project, only=("eve",))


def test_boris_aggregated_events(gate):
    labels = read(gate, BORIS_TABLE)
    assert times(labels.events) == [("gate", "fall", 5, 6.75), ("gate", "shout", 21, 21)]
    assert labels.events.rows.iloc[0][labels.events.extra_columns].to_dict() == {
        "subject": "Ann",
        "modifier 1": "hard",
        "note": "slips gets up",
        "Weather": "rain",
    }


def test_an_older_boris_table_is_read_only_where_it_has_one_file(gate):
    table = "Observation id;Media file;Total length;Behavior;Start (s);Stop (s)\n"
    table += f"one;{FIRST};4,0;fall;1,5;2\ntwo;{THIRD};8,0;fall;4,5;4,75\n"
    labels = read(gate, table)
    assert times(labels.events) == [("gate", "fall", 1.5, 2)]
    assert causes(labels) == ["row 3: 'two' is longer than its one file. Import the project file."]


def test_elan_tiers_texts_dependants_and_offset(gate):
    labels = read(gate, ELAN)
    assert times(labels.events) == [("gate", "Fall", 21, 22), ("gate", "shout", 22, 23)]
    assert labels.events.rows[["note", "force"]].values.tolist()[0] == ["by the door", "hard"]
    assert list(read(gate, ELAN, type_from="tier").events.rows["type"]) == ["Fall", "visitor"]
    unaligned = read(gate, ELAN.replace(' TIME_VALUE="500"', ""))
    assert [cause.split(":")[0] for cause in causes(unaligned)] == [
        "tier 'Fall', annotation a1",
        "tier 'force', annotation a3",
    ]


def test_actev_frames_sort_as_numbers_and_take_their_rate_from_the_index(gate):
    document = actev(activity({"100": 0, "26": 1}), activity({"5": 1}))
    with pytest.raises(Refusal, match="nothing gives the rate"):
        read(gate, document)
    index = {name: {"framerate": 25, "selected": {"1": 1, "51": 0}} for name in (FIRST, THIRD)}
    save(gate.path.with_name("file-index.json"), index)
    labels = read(gate, document | {"processingReport": {"fileStatuses": {FIRST: {"status": "fail"}}}})
    assert times(labels.events) == [("gate", "fall", 21, 23.96)]
    assert causes(labels)[0].startswith("activity 2: ")
    assert times(labels.watched_whole(every_type=False)) == [("gate", "fall", 20, 22)]


def test_label_studio_counts_from_one_and_includes_the_end(gate):
    said = {"id": "r26", "type": "choices", "from_name": "force", "value": {"choices": ["hard"]}}
    untouched = {"data": {"video": FIRST}, "annotations": [], "predictions": [{"result": [region(1, 2)]}]}
    tasks = [studio_task(region(1, 1), region(26, 50), said), untouched]
    with pytest.raises(Refusal, match="at what rate"):
        read(gate, tasks)
    labels = read(gate, tasks, fps=25)
    assert times(labels.events) == [("gate", "fall", 20, 20.04), ("gate", "fall", 21, 22)]
    assert list(labels.events.rows["force"]) == ["", "hard"]
    assert times(labels.watched_whole(every_type=True)) == [("gate", "", 20, 24)]
    flat = [{"video": f"/data/local-files/?d=in/{THIRD}", "annotator": 1, "spans": [region(26, 50)["value"]]}]
    assert times(read(gate, flat, fps=25).events) == [("gate", "fall", 21, 22)]


def test_reviewed_time_may_name_the_media_and_is_needed_where_no_length_is_known(gate, tmp_path):
    labels = read(gate, [studio_task(region(1, 2)), studio_task(video="other.mp4")], fps=25)
    with pytest.raises(Refusal, match=r"how long 'other\.mp4' is"):
        labels.watched_whole(every_type=True)
    table = save(tmp_path / "reviewed.csv", f"file,start,end\n{THIRD},1,3\nother.mp4,0,9\n")
    assert times(labels.on_cameras(read_table(table, REVIEWED))) == [
        ("gate", "", 21, 23),
        ("other", "", 0, 9),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "entities"),
        ("<a>" * 300, "nested more than 200"),
        ("[" * 300, "nested more than 200"),
        ("<html/>", "not an ELAN"),
        (ELAN[:400], "not valid XML"),
        ('{"activities": [', "not valid JSON"),
        ('{"observations": 3}', "not laid out"),
        ('{"alerts": []}', "not from BORIS"),
        ("Observation id,Behavior,Time,Status\none,fall,1,START\n", "export the aggregated"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_by_name(empty, content, cause):
    with pytest.raises(Refusal, match=f"labels.*{cause}"):
        read(empty, content)


def test_a_file_past_the_limit_is_refused(empty, monkeypatch):
    monkeypatch.setattr(found, "MOST_BYTES", 100)
    for content in (ELAN, actev(activity({}))):
        with pytest.raises(Refusal, match="larger than"):
            read(empty, content)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_formats_are_recognised_as_windows_saves_them(tmp_path, encoding):
    for kind, text in (
        ("actev", json.dumps(actev())),
        ("boris", BORIS_TABLE),
        ("csv", "camera,type,start\n"),
    ):
        (tmp_path / "file").write_text("\r\n" + text, encoding=encoding)
        assert recognise(tmp_path / "file") == kind


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
JSON_FORMATS = {
    "boris": (lambda records: boris_project(one=observation(records)), press(1, "shout")),
    "actev": (lambda records: actev(*records), activity({"1": 1, "9": 0})),
    "label-studio": (lambda records: [studio_task(*records)], region(1, 9)),
}


def spoil(data, value):
    """With one part, at any depth, replaced by anything."""
    if not (value and isinstance(value, dict | list)) or data.draw(st.integers(0, 5)) == 5:
        return data.draw(ANY_JSON)
    value = copy.copy(value)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = spoil(data, value[key])
    return value


@pytest.mark.parametrize("kind", JSON_FORMATS)
@reusing_fixtures
@given(data=st.data())
def test_a_spoilt_record_is_read_rejected_or_noted_and_spares_the_rest(empty, kind, data):
    build, record = JSON_FORMATS[kind]
    events = read(empty, build([record, spoil(data, record), record]), format=kind, fps=25).events
    noted = any("1 result of other kinds" in note for note in events.notes)
    assert len(events.rows) >= 2
    assert len(events.rows) + len(events.rejects) + noted >= 3


@pytest.mark.parametrize("kind", JSON_FORMATS)
@reusing_fixtures
@given(data=st.data())
def test_a_spoilt_document_gives_sound_times_or_a_refusal(empty, kind, data):
    build, record = JSON_FORMATS[kind]
    assert_sound_or_refused(empty, json.dumps(spoil(data, build([record]))), format=kind, fps=25)


@pytest.mark.parametrize("text", [ELAN, BORIS_TABLE], ids=["elan", "boris"])
@reusing_fixtures
@given(data=st.data())
def test_spoilt_text_gives_sound_times_or_a_refusal(empty, text, data):
    at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 12))
    assert_sound_or_refused(
        empty, text[:at] + data.draw(st.text('-9e.,;"<&x', max_size=9)) + text[at + length :]
    )


def assert_sound_or_refused(study, content, **choices):
    try:
        labels = read(study, content, **choices)
        tables = labels.events, labels.watched_whole(every_type=True)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(0 <= start <= end for table in tables for *_, start, end in times(table))
