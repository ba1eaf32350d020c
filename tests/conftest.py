import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from gui.launch import missing_library
from main import truthreel

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTEST_QT_API"] = "pyside6"

# On a bare Linux, all but the windows can still be tested. CI must test them too.
NO_QT = None if os.environ.get("CI") else missing_library()
pytest_plugins = [] if NO_QT else ["pytestqt.plugin"]
collect_ignore = ["gui"] if NO_QT else []


def pytest_terminal_summary(terminalreporter):
    if NO_QT:
        terminalreporter.write_line(f"The windows were not tested. {NO_QT}", yellow=True)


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


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command in a scratch folder. With `refused`, it must fail cleanly, and its message is given."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, refused=False):
        result = CliRunner().invoke(truthreel, [str(each) for each in arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == refused, result.output
        if refused:
            return result.stderr
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run
