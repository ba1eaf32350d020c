import pytest

from gui.pilot.page import PAGES
from gui.pilot.window import PilotWindow
from tests.gui.driving import PATIENCE, bring_up, finish_work, press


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
        qtbot.waitUntil(lambda: bool(window.pilot) and window._stack.isVisible(), timeout=PATIENCE)
        press(window, f"Ctrl+{list(PAGES).index(title) + 1}")
        qtbot.waitUntil(lambda: title in window.pages and window.pages[title].isVisible(), timeout=PATIENCE)
        finish_work(qtbot, window)
        return window.pages[title]

    return page
