"""python -m tests.benchmarks.first_page STUDY: launch, and say when it is painted and when it has data.

If that page was not Results, it then goes there, and says when that has its data too.
"""

import os

from PySide6.QtCore import QTimer

import gui.application
import main


def watch(window):
    def look():
        if awaited[0] == "painted" and window.windowHandle().isExposed():
            window.repaint()
        elif not any(page.isVisible() and not page.busy for page in window.pages.values()):
            return
        print(awaited.pop(0), flush=True)
        if awaited:
            return
        if window.chosen_page == "Results":
            os._exit(0)
        awaited.append("filled")
        window.go_to("Results")

    awaited = ["painted", "filled"]
    timer = QTimer(window, interval=10)
    timer.timeout.connect(look)
    timer.start()
    return window


if __name__ == "__main__":
    run = gui.application.run
    gui.application.run = lambda make_window: run(lambda: watch(make_window()))
    main.main()
