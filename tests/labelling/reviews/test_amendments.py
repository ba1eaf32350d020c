import pytest

from labelling.cameras import find_camera
from labelling.clocks import SECOND
from labelling.errors import Refusal
from labelling.illustrations import (
    add_example,
    list_examples,
    list_zones,
    picture_at,
    picture_from_file,
    put_zone,
)
from labelling.packs.merging import merge_packs
from labelling.reviews.reference import build_reference
from labelling.reviews.review import Review
from labelling.reviews.tasks import list_tasks
from labelling.standard import Change, Unexplained, current_standard, save_standard
from labelling.standard_page import printable_standard
from labelling.video.shown import Stretch
from tests.pack_maker import assign, finish, make_pack
from tests.reviewers import review_as
from tests.studies import STANDARD, gate_study, watch


@pytest.fixture
def study(tmp_path):
    with gate_study(tmp_path) as study:
        assign(study, (0, 4), (4, 8))
        yield study


def with_fall(**values):
    return STANDARD.model_copy(
        update={"types": (STANDARD.types[0].model_copy(update=values), STANDARD.types[1])}
    )


def amend(study, change=None, words="Also a stumble."):
    save_standard(study, with_fall(definition=words), change and {"fall": change})


def seconds(study, name):
    rows = build_reference(study).reviewed.query("type == @name")
    return (rows.end - rows.start).sum() / SECOND


def review_both(study):
    review_as(study, "first", 1, (1, 2))
    review_as(study, "first", 2)


def test_nothing_is_asked_until_time_is_signed_off_or_for_what_is_not_words(study):
    amend(study)
    review_both(study)
    save_standard(study, with_fall(definition="Also a stumble.", top_speed=4))
    with pytest.raises(Unexplained, match="fall"):
        amend(study, words="Other words.")
    amend(study, Change.REWORDS, "Other words.")
    assert seconds(study, "fall") == 8


def test_after_a_widening_the_time_is_watched_again(study):
    review_both(study)
    amend(study, Change.WIDENS)
    assert (seconds(study, "fall"), seconds(study, "loitering")) == (0, 8)
    assert [(task.signed_by, task.redo) for task in list_tasks(study)] == [((), "watch again for fall")] * 2
    review = Review(study, list_tasks(study)[0])
    assert len(review.labels) == 1
    with pytest.raises(Refusal, match="not been watched"):
        review.sign_off()
    watch(review, -10, 9)
    review.save_progress()
    Review(study, list_tasks(study)[0]).sign_off()
    assert (seconds(study, "fall"), seconds(study, "loitering")) == (4, 8)
    assert [task.signed_by for task in list_tasks(study)] == [("first",), ()]


def test_after_a_narrowing_only_the_labels_are_checked(study):
    review_both(study)
    amend(study, Change.NARROWS)
    assert [task.redo for task in list_tasks(study)] == ["check the labels of fall", ""]
    assert seconds(study, "fall") == 4
    review = Review(study, list_tasks(study)[0])
    assert review.unwatched().length == pytest.approx(SECOND, abs=1)
    watch(review, 0.5, 2.5)
    review.sign_off()
    assert seconds(study, "fall") == 8


def test_a_label_made_from_next_door_sends_back_the_task_that_it_is_in(study):
    review_as(study, "first", 1, (5, 6))
    review_as(study, "first", 2)
    amend(study, Change.NARROWS)
    assert seconds(study, "fall") == 0


def test_a_widening_follows_a_renamed_type_and_outlasts_a_rewording(study):
    review_both(study)
    amend(study, Change.WIDENS)
    renamed = with_fall(name="trip", former_names=("fall",), definition="New words.")
    save_standard(study, renamed, {"trip": Change.REWORDS})
    assert seconds(study, "trip") == 0


def test_half_done_work_is_not_signed_off_under_wider_words(study):
    review = Review(study, list_tasks(study)[0])
    review.watched.credit(Stretch(*review.task.with_leads, 0, 1, False))
    review.save_progress()
    amend(study, Change.WIDENS)
    assert "not been watched" in Review(study, list_tasks(study)[0]).obstacle_to_sign_off()


def test_a_pack_made_under_the_old_words_obeys_the_same_rule(study, tmp_path):
    file = make_pack(study, tmp_path / "pack")
    with pytest.raises(Unexplained):
        amend(study)
    amend(study, Change.WIDENS)
    finish(file, 0)
    finish(file, 1)
    merge_packs(study, [file])
    assert (seconds(study, "fall"), seconds(study, "loitering")) == (0, 8)
    review_as(study, "Ana", 1)
    assert seconds(study, "fall") == 4


def test_the_command_refuses_an_unexplained_amendment(study, run, tmp_path):
    review_both(study)
    file = tmp_path / "new.toml"
    file.write_text(with_fall(definition="Also a stumble.").to_toml(), encoding="utf-8")
    assert "--widens" in run("standard", "import", study.path, file, refused=True)
    assert current_standard(study) == STANDARD
    run("standard", "import", study.path, file, "--widens", "Fall")
    assert "watch again" in run("tasks", "list", study.path)
    assert "stumble" not in run("standard", "export", study.path, "--version", "1")


def test_the_printable_copy_has_that_versions_pictures_and_keeps_text_as_text(study):
    camera = find_camera(study, "gate")
    picture = picture_at(study, camera)
    add_example(study, "fall", picture, "<script>")
    amend(study)
    put_zone(study, camera, "fence", [(0, 0), (1, 0), (1, 1)], picture)
    put_zone(study, camera, "Fence", [(0, 0), (0.5, 0), (1, 1)], picture)
    assert [zone.name for zone in list_zones(study)] == ["Fence"]
    now, before = printable_standard(study), printable_standard(study, 1)
    assert (now.count("data:image/jpeg"), before.count("data:image/jpeg")) == (2, 1)
    assert "<script>" not in now and "stumble" in now and "stumble" not in before


def test_stills_and_zones_by_command(study, run, tmp_path):
    run(
        "standard",
        "add-still",
        study.path,
        "fall",
        "--frame",
        "gate",
        "2026-06-14 12:00:01",
        "--does-not-count",
    )
    run(
        "standard",
        "add-zone",
        study.path,
        "gate",
        "fence",
        *["--corner", "0", "0", "--corner", "1", "0", "--corner", "1", "1"],
    )
    assert "Does not count" in run("standard", "list", study.path)
    run("standard", "export", study.path, "--out", tmp_path / "standard.html")
    assert "<polygon" in (tmp_path / "standard.html").read_text(encoding="utf-8")
    run("standard", "remove-still", study.path, "1")
    run("standard", "remove-zone", study.path, "gate", "FENCE")
    assert list_examples(study) == list_zones(study) == []
    for content in (b"", b"words"):
        (tmp_path / "bad.png").write_bytes(content)
        with pytest.raises(Refusal, match="not a picture"):
            picture_from_file(tmp_path / "bad.png")
