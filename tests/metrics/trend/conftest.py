import pytest

from labelling.standard import save_standard
from labelling.study import Study
from metrics.schema import open_as_manager
from tests.studies import STANDARD


@pytest.fixture
def study(tmp_path):
    path = tmp_path / "site.truthreel"
    Study.create(path, "UTC").close()
    with open_as_manager(path, "Mia") as study:
        save_standard(study, STANDARD)
        yield study
