import pytest

from gui.pilot.page import PAGES
from gui.pilot.window import PilotWindow
from tests.gui.driving import PATIENCE, bring_up, press


@pytest.fixture
def window(qtbot):
    window = bring_up(qtbot, PilotWindow())
    yield window
    window.close()


@pytest.fixture
def page(qtbot, window):
    """Go to a page by its key, and wait for it to load."""

    def page(title):
        bring_up(qtbot, window)
        qtbot.waitUntil(window.centralWidget().isVisible, timeout=PATIENCE)
        press(window, f"Ctrl+{list(PAGES).index(title) + 1}")
        qtbot.waitUntil(
            lambda: window.pages[title].isVisible() and not window.pages[title].busy, timeout=PATIENCE
        )
        return window.pages[title]

    return page
