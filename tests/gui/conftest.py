import gc

import pytest

from gui.application import as_ui_thread
from labelling.folders import settings_folder


@pytest.fixture(autouse=True)
def default_settings():
    (settings_folder() / "truthreel.ini").unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def ui_thread(qapp):
    with as_ui_thread():
        yield
        # What a failed test leaves open would take the next one's keys and clicks.
        for window in qapp.topLevelWidgets():
            window.close()
        gc.collect()  # Or the next test's threads would.
