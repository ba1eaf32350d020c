import json
import shutil
import sqlite3
from contextlib import closing
from itertools import permutations

import pytest

from labelling.cameras import find_camera
from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.footage.catalogue import load_reel
from labelling.footage.corrections import stretch
from labelling.packs.chain import chain_fault
from labelling.packs.conflicts import Cause, list_conflicts, settle
from labelling.packs.merging import merge_packs
from labelling.packs.register import find_pack, recall_pack, standings
from labelling.reviews.labels import load_labels
from labelling.reviews.reference import build_reference
from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks, tasks_out, withdraw_task
from labelling.standard import Change, Standard, current_standard, save_standard
from labelling.study import Study, new_id
from labelling.study.backups import back_up, restore
from labelling.video.clip import Clip
from labelling.video.reader import Reader
from tests.footage_maker import frame_number, make_footage
from tests.pack_maker import assign, finish, make_pack, mark, reviewing, sign_off
from tests.studies import FRAME, STANDARD, at, gate_study


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path / "site") as study:
        yield study


def labels(study):
    return load_labels(study, current_standard(study))


def starts(study):
    return [(label.start - at(0)) / SECOND for label in labels(study)]


def send(file, name):
    """A copy of the file as it is now."""
    return shutil.copy(file, file.parent.with_name(f"{name}.truthreel"))


def number_at(reel, time):
    clip = Clip(reel.at(time))
    clip.prepare()
    with closing(Reader(clip.recording.path, clip.index)) as reader:
        picture = reader.picture(clip.index.frame_at(time - clip.recording.start))
    return frame_number(picture.yuv.to_ndarray(format="rgb24"))


@pytest.mark.parametrize("suffix", ["mp4", "ts", "h264"])
def test_a_mark_in_open_gop_footage_lands_on_the_same_frame_after_a_clock_is_mended(suffix, run, tmp_path):
    run("new", "a.truthreel", "--tz", "UTC")
    run("standard", "add", "a.truthreel", "fall")
    for number, name in enumerate(("120000", "120020")):
        path = tmp_path / f"gate_20260614_{name}.{suffix}"
        make_footage(path, 500, gop=14, first_number=500 * number, b_frames=3, open_gop=True)
        run("footage", "add", "a.truthreel", path, "--fps", 25)
    with Study(tmp_path / "a.truthreel") as study:
        assign(study, (19, 21))
        file = make_pack(study, tmp_path / "pack")
        with reviewing(file) as review:
            first = review.reel.pieces[0].start
            assert first > at(0)
            moments = [(first, at(19.96)), (at(19.04), at(20)), (at(19.48), at(20.52) + FRAME - 1)]
            seen = [[number_at(review.reel, time) for time in pair] for pair in moments]
            for pair in moments:
                mark(review, *pair)
            sign_off(review)
        with study.edit("mend clock") as edit:
            for row in study.rows("SELECT * FROM recordings"):
                edit.change("recordings", row["id"], start=row["start"] + 3_601_234_567)
        merge_packs(study, [file])
        reel = load_reel(study, find_camera(study, "gate"))
        assert seen[1:] == [[476, 500], [487, 513]]
        assert [[number_at(reel, each.start), number_at(reel, each.end)] for each in labels(study)] == seen
        reviewed = build_reference(study).reviewed[["start", "end"]].to_numpy().tolist()
        assert reviewed == [[at(19) + 3_601_234_567, at(21) + 3_601_234_567]]


def test_a_mark_stays_on_its_frame_in_stretched_footage_that_is_stretched_again(study, tmp_path):
    (last,) = study.rows("SELECT id FROM recordings WHERE start = ?", at(20))
    stretch(study, {last["id"]: 0.6944443})
    assign(study, (21.5, 22))
    with reviewing(file := make_pack(study, tmp_path / "pack", margin=0)) as review:
        clip = Clip(review.reel.at(at(21.5)))
        clip.prepare()
        times = (clip.recording.start + clip.index.times[50:60]).tolist()
        seen = [number_at(review.reel, mark(review, time, time).start) for time in times]
    recall_pack(study, find_pack(study, 1))
    stretch(study, {last["id"]: 9_123_457 / 4_000_000})
    merge_packs(study, [file])
    reel = load_reel(study, find_camera(study, "gate"))
    assert [number_at(reel, each.start) for each in labels(study)] == seen == list(range(250, 260))
    assert labels(study)[0].start == at(20) + round(2 * SECOND * 9_123_457 / 4_000_000)


def test_three_packs_give_one_reference_in_every_order_with_one_twice_and_one_cut_short(study, tmp_path):
    assign(study, (0, 1), (1, 2), (2, 3), (3, 5), (5, 7), (20, 22))
    ana, ben, cy = (make_pack(study, tmp_path / name, name, count=2) for name in ("Ana", "Ben", "Cy"))
    finish(ana, 0)
    early = send(ana, "early")
    with reviewing(ana, 0) as review:
        review.reopen()
        review.remove_label(review.labels_in_task()[0])
        sign_off(review)
    for file, place in ((ana, 1), (ben, 0), (ben, 1), (cy, 0)):
        finish(file, place)
    references = set()
    for order in permutations([ana, early, ben, cy]):
        with Study(shutil.copy(study.path, study.path.with_name("copy.truthreel"))) as copy:
            for file in (*order, ben):
                merge_packs(copy, [file])
            reference = build_reference(copy)
            references.add(
                (
                    reference.events.to_csv(),
                    reference.reviewed.sort_values(["type", "start"]).to_csv(index=False),
                )
            )
            assert [(each.signed, each.conflicts) for each in standings(copy)] == [(2, 0), (2, 0), (1, 0)]
            assert chain_fault(copy.db) is None
    assert len(references) == 1
    assert len(reference.events) == 4


def test_a_merge_is_logged_as_the_reviewers_and_a_repeat_or_an_older_return_changes_nothing(
    study, run, tmp_path
):
    assign(study, (0, 2), (20, 22))
    file = make_pack(study, tmp_path / "pack")
    finish(file, 0)
    older = send(file, "older")
    finish(file, 1)
    assert "merged 2 tasks (2 signed off) with 2 labels" in run("pack", "merge", study.path, file.parent)
    (entry,) = study.rows("SELECT * FROM log ORDER BY id DESC LIMIT 1")
    with Study(file) as pack:
        head = pack.rows("SELECT hash FROM log ORDER BY id DESC")[0]["hash"]
    assert (entry["person"], json.loads(entry["detail"])["head"]) == ("Ana", head)
    content = study.path.read_bytes()
    assert run("pack", "merge", study.path, older, file).count("nothing new") == 2
    assert study.path.read_bytes() == content
    assert run("pack", "list", study.path, "--json")[0]["state"] == "all back"


def test_a_merged_task_can_be_reopened_without_watching_it_again(study, tmp_path):
    assign(study, (0, 2))
    finish(file := make_pack(study, tmp_path / "pack"))
    merge_packs(study, [file])
    before = build_reference(study).reviewed
    with Study(study.path, "Ana") as hers:
        review = Review(hers, list_tasks(hers)[0])
        review.reopen()
        review.sign_off()
    assert len(before) == 2
    assert build_reference(study).reviewed.equals(before)


def test_counts_unviewable_time_and_descriptions_come_back(study, tmp_path):
    assign(study, (20, 24))
    with reviewing(file := make_pack(study, tmp_path / "pack")) as review:
        label = review.describe(
            mark(review, at(21), at(22)), certain=False, note="dark", attributes={"é": "ü"}
        )
        review.set_count(at(21), "people", 3)
        review.set_unviewable(review.reel.recorded.crop(at(23), at(24)))
        sign_off(review)
    merge_packs(study, [file])
    assert labels(study) == [label]
    with Study(study.path, "Ana") as hers:
        review = Review(hers, list_tasks(hers)[0])
        assert [(each.time, each.value) for each in review.counts] == [(at(21), 3)]
        assert list(review.marked_unviewable) == [(at(23), at(24))]


def two_copies(study, tmp_path):
    assign(study, (0, 2))
    file = make_pack(study, tmp_path / "pack")
    other = shutil.copytree(file.parent, tmp_path / "other")
    finish(file, offset=0.4)
    finish(other, offset=1.2)
    return file, other


@pytest.mark.parametrize(("use", "start"), [("study", 0.4), ("returned", 1.2)])
def test_two_copies_of_a_pack_go_to_a_person(use, start, study, run, tmp_path):
    file, other = two_copies(study, tmp_path)
    assert "1 conflict to settle" in run("pack", "merge", study.path, file, other)
    assert starts(study) == [0.4]
    shown = run("pack", "conflicts", study.path)
    assert all(words in shown for words in ("two copies", "12:00:00.400", "12:00:01.200"))
    (conflict,) = run("pack", "conflicts", study.path, "--json")
    run("pack", "settle", study.path, conflict["id"], "--use", use)
    run("pack", "merge", study.path, other, file)
    assert (starts(study), list_conflicts(study)) == ([start], [])
    assert len(study.rows("SELECT id FROM reviews")) == 1
    assert "is waiting" in run("pack", "settle", study.path, conflict["id"], "--use", use, refused=True)


def test_more_work_in_the_second_copy_replaces_its_conflict_and_never_slips_in(study, tmp_path):
    file, other = two_copies(study, tmp_path)
    merge_packs(study, [file, other])
    for second in (1.6, 1.8):
        with reviewing(other) as review:
            review.reopen()
            mark(review, at(second), at(second))
            sign_off(review)
        merge_packs(study, [other])
        (conflict,) = list_conflicts(study)
        settle(study, [conflict], take_returned=False)
        assert starts(study) == [0.4]
    assert conflict.returned.summary == "3 labels, signed off"


def test_a_copy_that_was_only_opened_is_no_rival(study, tmp_path):
    file = make_pack(study, tmp_path / "pack")
    with reviewing(opened := shutil.copytree(file.parent, tmp_path / "opened")):
        finish(file)
    assert [each.conflicts for each in merge_packs(study, [opened, file, opened])] == [0, 0, 0]
    assert starts(study) == [0.2]


@pytest.mark.parametrize("same_label", [False, True])
def test_changes_on_both_sides_join_unless_they_are_to_one_record(same_label, study, tmp_path):
    assign(study, (0, 4))
    with reviewing(file := make_pack(study, tmp_path / "pack")) as review:
        first, second = mark(review, at(1), at(1.5)), mark(review, at(2), at(2.5))
        merge_packs(study, [file])
        review.describe(first if same_label else second, note="pack")
    with study.edit("correct label") as edit:
        edit.change("labels", first.id, note="study")
    merge_packs(study, [file])
    assert [each.note for each in labels(study)] == ["study", "" if same_label else "pack"]
    assert [each.cause for each in list_conflicts(study)] == [Cause.BOTH_SIDES] * same_label
    settle(study, list_conflicts(study), take_returned=True)
    assert [each.note for each in labels(study)] == (["pack", ""] if same_label else ["study", "pack"])
    assert study.rows("SELECT id FROM labels_history WHERE note = 'study'")


def test_work_on_a_task_that_was_recalled_and_withdrawn_is_not_lost(study, tmp_path):
    (task,) = assign(study, (0, 2))
    finish(file := make_pack(study, tmp_path / "pack"))
    recall_pack(study, find_pack(study, 1))
    withdraw_task(study, task)
    merge_packs(study, [file])
    assert [each.cause for each in list_conflicts(study)] == [Cause.WITHDRAWN]
    settle(study, list_conflicts(study), take_returned=True)
    assert list_tasks(study)[0].signed_by == ("Ana",)


def test_a_task_is_out_until_it_is_signed_off_and_again_if_it_is_reopened(study, tmp_path):
    assign(study, (0, 2))
    finish(file := make_pack(study, tmp_path / "pack"))
    merge_packs(study, [file])
    assert tasks_out(study) == set()
    with reviewing(file) as review:
        review.reopen()
    merge_packs(study, [file])
    assert tasks_out(study) == {1}


def test_after_an_amendment_a_new_review_replaces_the_old_once_it_is_signed_off(study, tmp_path):
    assign(study, (0, 2))
    finish(first := make_pack(study, tmp_path / "first"), offset=0.4)
    merge_packs(study, [first])
    wider = STANDARD.types[0].model_copy(update={"definition": "Also a slip."})
    save_standard(study, Standard(types=(wider, STANDARD.types[1])), {"fall": Change.WIDENS})
    with reviewing(second := make_pack(study, tmp_path / "second")) as review:
        mark(review, at(1.2), at(1.4))
        merge_packs(study, [second])
        assert (starts(study), [each.signed for each in standings(study)]) == ([0.4], [1, 0])
        sign_off(review)
    merge_packs(study, [second, first])
    assert (starts(study), list_conflicts(study)) == ([1.2], [])
    assert list_tasks(study)[0].signed_by == ("Ana",)


@pytest.fixture(scope="module")
def finished_pack(tmp_path_factory):
    """A study that has a label of its own, called `theirs`, and a pack of its other task."""
    folder = tmp_path_factory.mktemp("finished")
    with gate_study(folder) as study:
        assign(study, (0, 2))
        finish(file := make_pack(study, folder / "pack"))
        label = mark(Review(study, assign(study, (20, 22))[0]), at(21), at(22))
        with study.edit("copy label") as edit:
            edit.change("labels", label.id, id="theirs")
    return study.path, file


@pytest.fixture
def returned(finished_pack, tmp_path):
    path, file = (shutil.copy(each, tmp_path / each.name) for each in finished_pack)
    with Study(path) as study:
        yield study, file


def refused_with_nothing_changed(study, *files):
    content = study.path.read_bytes()
    with pytest.raises(Refusal) as refusal:
        merge_packs(study, files)
    assert study.path.read_bytes() == content
    return str(refusal.value)


def test_a_pack_of_another_study_is_refused_and_the_good_one_beside_it_waits(study, tmp_path):
    finish(ours := make_pack(study, tmp_path / "ours"))
    with gate_study(tmp_path / "elsewhere") as other:
        finish(theirs := make_pack(other, tmp_path / "theirs"))
    assert "another study" in refused_with_nothing_changed(study, ours, theirs)
    assert "not a Truthreel pack" in refused_with_nothing_changed(study, other.path)


def test_a_damaged_file_is_refused_or_the_damage_touched_nothing_that_counts(study, tmp_path):
    finish(file := make_pack(study, tmp_path / "pack"))
    whole = file.read_bytes()
    for length in (0, 50, 4096, len(whole) // 2, len(whole) - 4096):
        file.write_bytes(whole[:length])
        refused_with_nothing_changed(study, file)
    outcomes = set()
    for place in range(4090, len(whole), 4096):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x11]) + whole[place + 1 :])
        with Study(shutil.copy(study.path, study.path.with_name("copy.truthreel"))) as copy:
            try:
                merge_packs(copy, [file])
            except Refusal:
                outcomes.add(tuple(starts(copy)))
            else:
                outcomes.add((*starts(copy), len(build_reference(copy).reviewed)))
    assert outcomes == {(), (0.2, 4)}


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE labels_history SET start = start + 40000",
        "DELETE FROM labels_history",
        "UPDATE labels_history SET superseded = 1 WHERE superseded IS NULL",
        "INSERT INTO labels_history (id, review, start, added) SELECT 'x', id, 5, 1 FROM reviews",
        "UPDATE labels_history SET superseded = 4; "
        "UPDATE labels_history SET superseded = NULL WHERE added = 3",
        "UPDATE tasks_history SET end = end + 1",
        "UPDATE log SET at = 0 WHERE id = 2",
        "DELETE FROM log WHERE id = 3",
        "DELETE FROM log WHERE id > 3",
        "DELETE FROM log",
        "UPDATE watched SET means = 'guess'",
        "CREATE TRIGGER planted AFTER INSERT ON log BEGIN SELECT 1; END",
    ],
)
def test_a_tampered_file_is_refused(statement, returned):
    study, file = returned
    with closing(sqlite3.connect(file)) as db:
        db.executescript(statement)
    assert "altered" in refused_with_nothing_changed(study, file)


@pytest.mark.parametrize(
    ("person", "kind", "values", "words"),
    [
        ("Ben", "labels", {}, "another name"),
        ("Ana", "labels", {"person": "Ben"}, "another name"),
        ("Ana", "reviews", {"task": 2}, "outside its own tasks"),
        ("Ana", "labels", {"camera": 2}, "outside its own tasks"),
        ("Ana", "labels", {"review": new_id()}, "outside its own tasks"),
        ("Ana", "labels", {"start_recording": 9}, "outside its own tasks"),
        ("Ana", "labels", {"end": 60 * SECOND}, "outside its own tasks"),
        ("Ana", "reviewed", {"end": 3 * SECOND}, "outside its own tasks"),
        ("Ana", "labels", {"start": "soon"}, "never writes"),
        ("Ana", "labels", {"attributes": "[1"}, "never writes"),
        ("Ana", "tasks", {"kind": "free"}, "tasks have been changed"),
        ("Ana", "labels", {"id": "theirs"}, "belongs to other work"),
    ],
)
def test_work_that_oversteps_is_refused_even_with_a_sound_log(person, kind, values, words, returned):
    study, file = returned
    with Study(file, person) as pack, pack.edit("overstep") as edit:
        edit.change(kind, pack.rows(f"SELECT id FROM {kind}")[0]["id"], **values)
    assert words in refused_with_nothing_changed(study, file)


def test_a_pack_that_was_restored_from_a_backup_merges(study, tmp_path):
    assign(study, (1, 2))
    with reviewing(file := make_pack(study, tmp_path / "pack")) as review:
        mark(review, at(1), at(1.5))
    merge_packs(study, [restore(back_up(file))])
    assert starts(study) == [1]
