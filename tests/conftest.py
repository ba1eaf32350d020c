import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data that lies beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the public test data is not in ../shared")
    return SHARED


@pytest.fixture(autouse=True, scope="session")
def private_home(tmp_path_factory):
    """Keep the cache and the settings that tests write away from the user's own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRUTHREEL_HOME", str(tmp_path_factory.mktemp("home")))
        yield
