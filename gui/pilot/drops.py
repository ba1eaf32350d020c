"""Files that are dropped on the manager's window, and the page that each kind goes to."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDropEvent

from gui.pilot.welcome import NewStudyForm
from gui.widgets import ask, tell
from gui.work import once_imported
from labelling.packs.opening import is_pack, is_pack_of, open_pack
from labelling.study import SUFFIX
from metrics.alerts.suffixes import ALERT_SUFFIXES
lazy from gui.pilot.window import PilotWindow

_TABLES = {"Alerts": "Alerts", "Labels": "Review", "Items, counts or identities": "Measures"}
"""What a table may hold, and the page for it."""


def accept_files(event: QDropEvent) -> list[Path]:
    """Never as a move, after which the program that they came from may delete them."""
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    harmless = [
        each
        for each in (Qt.DropAction.CopyAction, Qt.DropAction.LinkAction)
        if each & event.possibleActions()
    ]
    if not (paths and harmless):
        event.ignore()
        return []
    event.setDropAction(harmless[0])
    event.accept()
    return paths


def take_files(window: PilotWindow, paths: list[Path]) -> None:
    def hand_to(title: str, *dropped: object) -> None:
        window.go_to(title, lambda page: page.take(*dropped))

    def carry_on(study: Path) -> None:
        window.open_study(study)
        take_files(window, paths)

    first, suffix = paths[0], paths[0].suffix.lower()
    if all(map(is_pack, paths)):
        take_packs(window, paths)
    elif suffix == SUFFIX:
        window.open_study(first)
    elif window.pilot is None:
        NewStudyForm(window, carry_on).open()
    elif suffix == ".toml":
        hand_to("Standard", first)
    elif suffix in (".boris", ".eaf"):
        hand_to("Review", *paths)
    elif not all(path.suffix.lower() in ALERT_SUFFIXES for path in paths):
        hand_to("Footage", paths)
    elif len(paths) > 1:
        tell(window, "Drop one table at a time, so that each gets its own preview.")
    elif window.chosen_page in ("Alerts", "Measures"):
        hand_to(window.chosen_page, first)
    else:
        question = f"Does {first.name} hold a system's alerts, a person's labels, or something else?"
        ask(window, question, {answer: partial(hand_to, title, first) for answer, title in _TABLES.items()})


def take_packs(window: PilotWindow, paths: list[Path], *, dropped: bool = True) -> None:
    """Returned work of the open study is merged. Any other pack is for reviewing."""

    def merge() -> None:
        window.go_to("Review", lambda page: page.take_packs(paths))

    def review() -> None:
        once_imported(
            window,
            "gui.pack_window:PackWindow",
            lambda kind: window.show_review(lambda: kind(open_pack(paths[0]))),
        )

    if not (window.pilot and any(is_pack_of(window.pilot.study, path) for path in paths)):
        review()
    elif dropped:
        merge()
    else:
        # Opening a file should not change the study unasked.
        answers = {"Merge its work": merge, "Review in it": review}
        ask(window, f"{paths[0].name} is a pack of this study.", answers)
