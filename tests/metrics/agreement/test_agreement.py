import random

import pytest
from sklearn.metrics import cohen_kappa_score

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.packs.merging import merge_packs
from labelling.reviews.adjudications import Choice, adjudicate
from labelling.reviews.comparing import Cause
from labelling.reviews.reading import Reading
from labelling.reviews.reference import build_reference, compare_reviews
from labelling.reviews.tasks import list_tasks, withdraw_task
from labelling.standard import Change, save_standard
from metrics.agreement.figures import kappa, measure_agreement
from metrics.agreement.seconds import send_for_second_review
from tests.pack_maker import assign, make_pack, mark, reviewing, sign_off
from tests.reviewers import queue_of, review_as, reviewed_twice
from tests.studies import STANDARD, at, gate_study


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        yield study


def events(study, *reading):
    table = build_reference(study, *reading).events
    return [(row.type, (row.start - at(0)) / SECOND, row.certain) for row in table.itertuples()]


def test_raising_the_share_only_adds(study):
    assign(study, *((n / 20, (n + 1) / 20) for n in range(150)))
    some = send_for_second_review(study, 0.3)
    assert 15 < some < 80
    assert send_for_second_review(study, 0.3) == send_for_second_review(study) == 0
    assert send_for_second_review(study, 1) == 150 - some
    assert sorted(task.second_of for task in list_tasks(study) if task.second_of) == list(range(1, 151))


def test_nobody_gets_both_a_task_and_its_repeat(study):
    assign(study, (0, 8))
    send_for_second_review(study, 1)
    assert [task.id for task in queue_of(study, "Ana")] == [1]
    review_as(study, "Ana", 1)
    assert [task.id for task in queue_of(study, " ana")] == [1]
    assert [task.id for task in queue_of(study, "Ben")] == [2]


def test_a_repeat_does_not_stand_out_in_the_queue(study):
    assign(study, (0, 2), (2, 4), (4, 6))
    send_for_second_review(study, 1)
    review_as(study, "Ana", 1)
    assert [task.start for task in queue_of(study, "Ben")] == [at(0), at(2), at(4)]


def test_withdrawing_a_task_takes_its_repeat(study):
    (task,) = assign(study, (0, 8))
    send_for_second_review(study, 1)
    withdraw_task(study, task)
    assert list_tasks(study) == []


def test_two_reviews_of_one_time_count_once(study):
    reviewed_twice(study, [(1, 2), (5, 6)], [(1.2, 2), (5.7, 6.5)])
    reference = build_reference(study)
    assert events(study) == [("fall", 1, True), ("fall", 5, True)]
    assert (reference.reviewed.end - reference.reviewed.start).sum() == 2 * 12 * SECOND
    assert (reference.unsettled, reference.overruled) == (0, 0)
    whole = measure_agreement(study).figures[0]
    assert [each.share for each in whole.by_tolerance[:2]] == [0.5, 1]
    assert whole.starts.bias == pytest.approx(0.45)


def test_the_first_review_stands_although_the_second_is_back_sooner(study, tmp_path):
    assign(study, (0, 8))
    send_for_second_review(study, 1)
    file = make_pack(study, tmp_path / "pack", "Zoe")
    with pytest.raises(Refusal, match="out in a pack"):
        withdraw_task(study, list_tasks(study)[0])
    review_as(study, "Ben", 2, (1.5, 2))
    assert events(study) == [] and build_reference(study).reviewed.empty
    with reviewing(file) as review:
        mark(review, at(1), at(2))
        sign_off(review)
    merge_packs(study, [file])
    assert events(study) == [("fall", 1, True)]


def test_one_persons_overlapping_labels_are_one_event_only_across_packs(study, tmp_path):
    assign(study, (0, 4))
    file = make_pack(study, tmp_path / "pack", "Ana")
    assign(study, (4, 8))
    review_as(study, "Ana", 2, (3.6, 5), (6, 7), (6.4, 7))
    with reviewing(file) as review:
        mark(review, at(3.4), at(4.8))
        sign_off(review)
    merge_packs(study, [file])
    assert [start for _, start, _ in events(study)] == [3.4, 6, 6.4]


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ([(1, 2)], [], Cause.LONE),
        ([], [(1, 2)], Cause.LONE),
        ([(1, 2)], [(1, 2, "loitering")], Cause.TYPE),
        ([(1, 2)], [(1, 2, "fall", False)], Cause.CERTAINTY),
        ([(0.5, 7)], [(6, 7)], Cause.START),
    ],
)
def test_each_kind_of_disagreement(study, first, second, cause):
    reviewed_twice(study, first, second)
    assert [pair.cause for pair in compare_reviews(study).unsettled] == [cause]
    assert build_reference(study).unsettled == 1
    assert len(events(study)) == len(first)


def test_each_choice_changes_the_reference_and_not_the_agreement(study):
    reviewed_twice(study, [(2, 4)], [(1, 3, "loitering")])
    fall, loitering = ("fall", 2, True), ("loitering", 1, True)
    (pair,), before = compare_reviews(study).disagreements, measure_agreement(study).figures
    for choice, expected in {
        Choice.FIRST: [loitering],
        Choice.SECOND: [fall],
        Choice.BOTH: [loitering, fall],
        Choice.NEITHER: [],
        Choice.UNCERTAIN: [("loitering", 1, False), ("fall", 2, False)],
        None: [fall],
    }.items():
        adjudicate(study, pair, choice)
        assert events(study) == expected
        assert build_reference(study).unsettled == (choice is None)
        assert measure_agreement(study).figures == before


def test_a_reading_can_leave_an_adjudication_out(study):
    reviewed_twice(study, [], [(1, 2)])
    adjudicate(study, compare_reviews(study).disagreements[0], Choice.FIRST)
    assert events(study) == [("fall", 1, True)]
    assert events(study, Reading({"adjudications": {1: False}})) == []


def test_an_adjudication_lapses_with_the_meaning_of_its_type(study):
    reviewed_twice(study, [], [(1, 2)])
    adjudicate(study, compare_reviews(study).disagreements[0], Choice.FIRST)
    changes = {"fall": Change.NARROWS, "loitering": Change.REWORDS}
    save_standard(study, STANDARD.model_copy(update={"guidance": "Adults only."}), changes)
    assert events(study) == []


def test_empty_time_is_not_agreement(study):
    reviewed_twice(study, [], [])
    assert "not measurable" in measure_agreement(study).sentences()[-1]


def test_kappa_is_scikit_learns():
    chance = random.Random(1)
    types = [
        (one, one if chance.random() < 0.6 else chance.choice("abc")) for one in chance.choices("aabc", k=80)
    ]
    assert kappa(types) == pytest.approx(cohen_kappa_score(*zip(*types, strict=True)))
    assert kappa([("a", "a")] * 3) is None and kappa([]) is None


def test_commands(study, run):
    reviewed_twice(study, [(1, 2)], [(1, 2), (21, 22)])
    assert "0 more tasks" in run("agreement", "draw", study.path)
    assert "67%" in run("agreement", "show", study.path)
    listed = run("agreement", "list", study.path, "--json")
    assert "Ben" not in str(listed)
    run("agreement", "settle", study.path, listed[0]["id"][:8], "first", "--by", "Cal")
    assert run("agreement", "list", study.path, "--json")[0]["settled_by"] == "Cal"
    assert run("agreement", "show", study.path, "--json")["unsettled"] == 0
    assert len(events(study)) == 2
