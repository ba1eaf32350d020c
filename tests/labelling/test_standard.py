import pytest

from labelling.errors import Refusal
from labelling.reviews.labels import load_labels
from labelling.reviews.review import Review
from labelling.reviews.tasks import queue_free_reviews
from labelling.standard import (
    Standard,
    read_standard,
    revised_standard,
    save_standard,
    starter_names,
    starter_standard,
)
from tests.studies import STANDARD, at, gate_study


@pytest.mark.parametrize("name", starter_names())
def test_each_starter_survives_toml(tmp_path, name):
    path = tmp_path / "standard.toml"
    path.write_text(starter_standard(name).to_toml().replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    assert read_standard(path) == starter_standard(name)
    assert all(each.definition and each.starts and each.ends for each in read_standard(path).types)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[types]\n", "line 1"),
        ("[[types]]\nname = 'a'\ntop_speed = 99", "types #1 top_speed"),
        ("[[types]]\nname = 'a'\ndefiniton = 'b'", "definiton"),
        ("[[types]]\nname = 'a'\n[[types]]\nname = ' A'", "two event types"),
        ("", "no event type"),
    ],
)
def test_a_faulty_standard_is_refused_with_the_place(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        read_standard(tmp_path / "bad.toml")


def test_labels_follow_a_renamed_type_and_keep_it_from_being_dropped(tmp_path):
    with gate_study(tmp_path) as study:
        fall = STANDARD.types[0]
        Review(study, queue_free_reviews(study)[0]).start_label(fall, at(1))
        renamed = revised_standard("", [(fall, fall.model_dump() | {"name": "collapse"})])
        save_standard(study, renamed)
        assert [label.type for label in load_labels(study, renamed)] == ["collapse"]
        with pytest.raises(Refusal, match="must keep"):
            save_standard(study, Standard(types=STANDARD.types[1:]))
