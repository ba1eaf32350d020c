import warnings

from gui.pilot.chart_view import ChartView
from gui.theme import LIGHT
from tests.gui.driving import PATIENCE


def test_a_chart_has_the_letters_of_other_scripts(qtbot):
    qtbot.addWidget(view := ChartView(LIGHT, "Cameras"))
    view.show()
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        view.show_chart(lambda figure, _: figure.suptitle("ประตู द्वार Склад"))
        qtbot.waitUntil(lambda: view.figure is not None, timeout=PATIENCE)
    assert [each for each in complaints if "missing from font" in str(each.message)] == []
