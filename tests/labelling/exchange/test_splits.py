import pytest

from labelling.clocks import DAY, HOUR, SECOND
from labelling.errors import Refusal
from labelling.exchange.splits import Split, split_labels
from labelling.spans import Spans
from labelling.tables import EVENTS, REVIEWED, read_table
from tests.labelling.exchange.samples import add
from tests.studies import NOON


def add_days(study, days, cameras=("gate", "yard", "dock")):
    """Each day has a fall at noon, and a chain of two events that reaches over midnight."""
    midnight = 10 * 3600
    spans = (("fall", 0, 5), ("fall", midnight - 9, midnight + 9), ("fire", midnight + 5, midnight + 60))
    events = [
        (camera, name, day * 86_400 + start, day * 86_400 + end)
        for camera in cameras
        for day in days
        for name, start, end in spans
    ]
    add(study, events, [(camera, days.start * 86_400, days.stop * 86_400, "") for camera in cameras])


def sets_of_events(parts):
    return {(row.camera, row.start): part.name for part in parts for row in part.labels.events.itertuples()}


def test_a_split_by_day_shares_out_everything_once_and_cuts_no_event(empty):
    add_days(empty, range(40))
    parts = split_labels(empty, Split())
    assert [part.days for part in parts] == pytest.approx([28.7, 6.15, 6.15], abs=2)
    assert sum(part.reviewed for part in parts) == 3 * 40 * DAY
    assert sum(len(part.labels.events) for part in parts) == len(sets_of_events(parts)) == 3 * 40 * 3
    by_day = {((start - NOON) // DAY, name) for (_, start), name in sets_of_events(parts).items()}
    assert len(by_day) == 40
    for part in parts:
        rows = part.labels.reviewed.query("camera == 'gate' and type == 'fall'")
        events = part.labels.events.query("camera == 'gate'")
        assert not Spans.from_arrays(events.start, events.end) - Spans.from_arrays(rows.start, rows.end)


@pytest.mark.parametrize("by", ["day", "camera"])
def test_a_split_is_seeded_and_stays_as_the_study_grows(empty, by):
    add_days(empty, range(10))
    before = sets_of_events(split_labels(empty, Split(by, (1, 1, 1), 3)))
    assert any(before != sets_of_events(split_labels(empty, Split(by, (1, 1, 1), seed))) for seed in (4, 5))
    add_days(empty, range(-8, -1), ("annex", "gate"))
    assert before.items() < sets_of_events(split_labels(empty, Split(by, (1, 1, 1), 3))).items()


def test_clips_split_by_clip_and_each_set_is_written_with_its_time(run, empty, tmp_path):
    clips = [f"clip {number}" for number in range(20)]
    add(empty, [(clip, "fall", "1", "2") for clip in clips], [(clip, "0", "3600", "") for clip in clips])
    said = run("labels", "split", empty.path, "--out", "sets", "--shares", 50, 0, 50, "--json")
    assert [said[name]["clips"] for name in said] == pytest.approx([10, 0, 10], abs=1)
    for name in ("train", "test"):
        events = read_table(tmp_path / "sets" / name / "events.csv", EVENTS).rows
        reviewed = read_table(tmp_path / "sets" / name / "reviewed.csv", REVIEWED).rows
        assert set(events.camera) == set(reviewed.camera)
        assert (reviewed.end - reviewed.start).sum() == said[name]["reviewed_hours"] * HOUR
        assert list(events.start) == [SECOND] * said[name]["events"]["fall"]
    with pytest.raises(Refusal, match="three shares"):
        Split(shares=(0, 0, 0))
