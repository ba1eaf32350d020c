import pytest

from labelling.folders import settings_folder


@pytest.fixture(autouse=True)
def default_settings():
    (settings_folder() / "truthreel.ini").unlink(missing_ok=True)
