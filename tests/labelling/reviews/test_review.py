import pytest

from labelling.cameras import find_camera
from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.reviews.reference import build_reference
from labelling.reviews.review import Review
from labelling.reviews.tasks import assign_task, free_review_at, queue_free_reviews
from labelling.spans import Spans
from labelling.study import Study
from tests.studies import STANDARD, at, gate_study, watch

FALL, LOITERING = STANDARD.types


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        yield study


@pytest.fixture
def review(study):
    return Review(study, queue_free_reviews(study)[0])


def mark(review, start, end):
    return review.end_label(review.start_label(FALL, at(start)), at(end))


def reviewed(study, type_name="fall"):
    rows = build_reference(study).reviewed.query("type == @type_name")
    return [
        ((start - at(0)) / SECOND, (end - at(0)) / SECOND)
        for start, end in zip(rows.start, rows.end, strict=True)
    ]


def starts(study):
    return [(start - at(0)) / SECOND for start in build_reference(study).events.start]


def test_a_free_review_counts_only_what_was_watched_and_signed(study, review):
    watch(review, 1, 6)
    assert reviewed(study) == []
    review.sign_off()
    assert reviewed(study) == [(1, 6)]
    review.reopen()
    assert reviewed(study) == []


def test_credit_is_by_type(study, review, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: limit - 1)  # The random check passes this by.
    watch(review, 0, 2, speed=16)
    watch(review, 2, 4, gap=SECOND)
    watch(review, 4, 6, zoomed=True)
    watch(review, 6, 7, speed=8, gap=SECOND // 2)
    watch(review, 7, 8, speed=60)
    review.sign_off()
    assert reviewed(study) == [(6, 7)]
    assert reviewed(study, "loitering") == [(0, 4), (6, 7)]


def test_an_assigned_task_needs_every_moment_and_counts_its_core(study):
    review = Review(study, assign_task(study, find_camera(study, "GATE"), at(2), at(6)))
    watch(review, 0, 5)
    with pytest.raises(Refusal, match="3 s of this task has not been watched"):
        review.sign_off()
    review.set_unviewable(Spans([(at(5), at(8))]))
    review.sign_off()
    assert reviewed(study) == [(2, 5)]


def test_an_open_event_or_an_unplugged_drive_blocks_sign_off(review):
    review.watched.note_damage(at(0), at(24))
    with pytest.raises(Refusal, match="Nothing has been watched"):
        review.sign_off()
    watch(review, 0, 8)
    review.start_label(FALL, at(1))
    with pytest.raises(Refusal, match="still open"):
        review.sign_off()


def test_undo_and_redo_reach_across_a_restart(study, review):
    label = mark(review, 1, 5)
    review.move_edge(label, "start", at(2))
    review = Review(study, review.task)
    states = []
    for turn in [review.undo] * 3 + [review.redo] * 3:
        turn()
        states.append([(each.start, each.end) for each in review.labels.values()])
    whole, opened, trimmed = [(at(1), at(5))], [(at(1), None)], [(at(2), at(5))]
    assert states == [whole, opened, [], opened, whole, trimmed]
    with pytest.raises(Refusal, match="nothing to redo"):
        review.redo()


def test_a_label_across_files_is_tied_to_each(study, review):
    mark(review, 3, 5)
    (row,) = study.rows("SELECT start_recording, start, end_recording, end FROM labels")
    assert list(row.values()) == [1, 3 * SECOND, 2, SECOND]


def test_two_reviews_of_the_same_time_count_once(study, review):
    watch(review, 0, 8)
    mark(review, 1, 2)
    mark(review, 1.5, 3)
    review.sign_off()
    with Study(study.path, "second") as other:
        second = Review(other, free_review_at(other, review.task.camera, at(0), at(8)))
        assert second.labels == {}
        watch(second, 0, 8)
        for span in ((1.1, 2), (1.6, 3), (6, 7)):
            mark(second, *span)
        second.sign_off()
    assert (reviewed(study), starts(study), build_reference(study).overruled) == ([(0, 8)], [1, 1.5], 1)


@pytest.mark.parametrize(("first", "second"), [(3.9, 4.1), (4.1, 3.9), (3.8, 3.9), (4.1, 4.2)])
def test_an_event_on_the_edge_of_two_peoples_tasks_is_one_event(study, first, second):
    camera = find_camera(study, "gate")
    for person, span, start in (("first", (0, 4), first), ("second", (4, 8), second)):
        with Study(study.path, person) as theirs:
            review = Review(theirs, assign_task(theirs, camera, at(span[0]), at(span[1])))
            watch(review, 0, 8)
            mark(review, start, 5)
            review.sign_off()
    assert len(starts(study)) == 1
