import pytest

from labelling.study import Study
from tests.studies import gate_study


@pytest.fixture
def gate(tmp_path):
    (folder := tmp_path / "gate").mkdir()
    with gate_study(folder) as study:
        yield study


@pytest.fixture
def empty(tmp_path):
    with Study.create(tmp_path / "empty.truthreel", "Europe/Berlin") as study:
        yield study
