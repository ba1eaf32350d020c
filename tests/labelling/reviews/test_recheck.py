import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.reviews.effort import review_efforts, total_effort
from labelling.reviews.recheck import sample_of
from labelling.reviews.review import Review
from labelling.reviews.shelves import Shelves
from labelling.reviews.tasks import assign_task, queue_free_reviews
from labelling.reviews.watched import Means, Way
from labelling.spans import Spans
from labelling.standard import EventType, Standard, save_standard
from labelling.video.shown import Stretch
from tests.studies import at, gate_study, watch

PRESENCE = EventType(name="presence", top_speed=30, previews=True, trails=True)
FIGHT = EventType(name="fight")


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        save_standard(study, Standard(types=(PRESENCE,)))
        yield study


@given(st.lists(st.tuples(st.integers(0, 5000), st.integers(1, 700)), min_size=1, max_size=8))
def test_every_moment_is_in_one_sample_of_twenty(stretches):
    pool = Spans((start * SECOND, (start + length) * SECOND) for start, length in stretches)
    samples = [sample_of(pool, turn * 20 * SECOND + 1234) for turn in range(20)]
    assert sum(each.length for each in samples) == pool.length
    assert Spans(span for each in samples for span in each) == pool


def test_previews_and_trails_count_only_where_the_standard_allows(study):
    save_standard(study, Standard(types=(PRESENCE, FIGHT)))
    watched = Review(study, queue_free_reviews(study)[0]).watched
    watched.credit(Stretch(at(0), at(2), SECOND // 2, 8, zoomed=False, preview=True))
    watched.credit_trail(at(2), at(4), SECOND // 2)
    watched.credit_trail(at(4), at(6), SECOND)
    assert list(watched.for_all([PRESENCE])) == [(at(0), at(4))]
    assert not watched.for_all([FIGHT])


def test_fast_time_counts_only_after_its_random_share_is_played(study, monkeypatch):
    task = queue_free_reviews(study)[0]
    review = Review(study, task)
    review.watched.credit_trail(at(0), at(8), 0)
    watch(review, 20, 24, speed=30)
    watch(review, 1, 2)
    review.end_label(review.start_label(PRESENCE, at(1)), at(3))
    monkeypatch.setattr("secrets.randbelow", lambda limit: 3 * SECOND)
    with pytest.raises(Refusal, match="random check has sent back 3 s"):
        review.sign_off()

    monkeypatch.setattr("secrets.randbelow", lambda limit: limit - 1)
    review = Review(study, task)
    review.watched.credit_trail(at(0), at(8), 0)
    watch(review, 0, 8, speed=16)
    with pytest.raises(Refusal, match="random check"):
        review.sign_off()
    assert list(review.to_recheck()) == list(review.unwatched()) == [(at(0), at(1)), (at(2), at(4))]
    assert not review.to_sweep()

    watch(review, 0, 4, speed=8)
    review.end_label(review.start_label(PRESENCE, at(3.5)), at(5))
    review.sign_off()
    review.reopen()
    review.sign_off()
    effort = total_effort(review_efforts(study).values())
    assert {way: time / SECOND for way, time in effort.watched.items()} == {
        Way(Means.FOOTAGE, 1): 1,
        Way(Means.FOOTAGE, 8): 3,
        Way(Means.FOOTAGE, 16): 4,
        Way(Means.FOOTAGE, 30): 4,
    }
    assert (effort.cleared_fast, effort.rechecked, effort.found_on_recheck) == (11 * SECOND, 3 * SECOND, 1)


def test_a_kept_shelf_follows_the_edits_of_other_tasks(study):
    shelves, camera = Shelves(study), queue_free_reviews(study)[0].camera
    early, late = assign_task(study, camera, at(0), at(2)), assign_task(study, camera, at(22), at(24))
    first = Review(study, early)
    kept, removed = (first.end_label(first.start_label(PRESENCE, at(n)), at(n + 1)) for n in (0, 2))
    first = Review(study, early, shelves)
    first.remove_label(removed)
    first.move_edge(kept, "end", at(21))
    first.end_label(first.start_label(PRESENCE, at(5)), at(6))
    second = Review(study, late, shelves)
    assert second.reel is first.reel
    assert [(each.start, each.end) for each in second.labels_in_task()] == [(at(0), at(21))]
    assert list(second.labels_elsewhere["presence"]) == [(at(5), at(6) + 1)]
