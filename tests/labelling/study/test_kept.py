import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from labelling.cameras import ensure_cameras, list_cameras
from labelling.study import Study, kept


@pytest.fixture
def study(tmp_path):
    with Study.create(tmp_path / "a.truthreel", "UTC") as made:
        add(made, "gate")
        yield made


def add(study, name):
    with study.edit("add") as edit:
        ensure_cameras(study, edit, [(name, True)])


@kept()
def names(study, joint=" "):
    return [joint.join(camera.name for camera in list_cameras(study))]


def test_an_answer_is_shared_until_a_record_changes(study):
    first = names(study)
    with study.edit("look"):
        pass
    with study.again().blindfold() as other:
        assert names(other) is first
        add(other, "yard")
    assert (names(study), names(study, "+")) == (["gate yard"], ["gate+yard"])
    with study.edit("remove") as edit:
        edit.remove("cameras", [1])
    assert names(study) == ["yard"]


def test_an_edit_sees_each_of_its_steps_and_a_rollback_leaves_none(study):
    with pytest.raises(KeyError), study.transaction():
        with study.edit("add") as edit:
            for name, expected in (("dock", "dock gate"), ("yard", "dock gate yard")):
                ensure_cameras(study, edit, [(name, True)])
                assert names(study) == [expected]
        assert names(study) == ["dock gate yard"]
        raise KeyError
    add(study, "roof")
    assert names(study) == ["gate roof"]


def test_a_restored_copy_that_goes_another_way_is_read_afresh(study, tmp_path):
    shutil.copy(study.path, tmp_path / "copy")
    add(study, "yard")
    assert names(study) == ["gate yard"]
    study.close()
    shutil.copy(tmp_path / "copy", study.path)
    with Study(study.path) as restored:
        add(restored, "roof")
        assert names(restored) == ["gate roof"]


def test_opening_a_study_does_not_wait_for_pandas(study):
    script = f"""
import pathlib, sys, metrics.schema
metrics.schema.open_as_manager(pathlib.Path({str(study.path)!r}))
assert "pandas" not in sys.modules
import pandas
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3]).returncode == 0
