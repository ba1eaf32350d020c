import os
from functools import partial

import pytest

from labelling.apart import run_apart
from labelling.errors import Cancelled, Refusal, ignore_progress
from tests.errands import count_to_three


def test_work_reports_its_steps_and_its_result_from_another_process(tmp_path):
    steps = []
    process = run_apart(partial(count_to_three, tmp_path, "well"), lambda *step: steps.append(step))
    assert process != os.getpid() and steps == [(1, 3), (2, 3), (3, 3)]


def test_cancelled_work_has_cleared_up_by_the_time_it_returns(tmp_path):
    def cancel(done, total):
        assert (tmp_path / "draft").exists()
        raise Cancelled

    with pytest.raises(Cancelled):
        run_apart(partial(count_to_three, tmp_path, "well"), cancel)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("ending", "kind", "words"),
    [
        ("refusal", Refusal, "missing"),
        ("bug", RuntimeError, "ZeroDivisionError"),
        ("death", Refusal, "stopped"),
    ],
)
def test_a_bad_ending_arrives_as_what_it_is(tmp_path, ending, kind, words):
    with pytest.raises(kind, match=words):
        run_apart(partial(count_to_three, tmp_path, ending), ignore_progress)
