"""Starting Qt, or saying why it cannot start. Importing this module does not load Qt."""

import os
import sys
from pathlib import Path

from labelling.errors import Refusal
lazy from gui import settings
lazy from gui.application import run
lazy from gui.pack_window import PackWindow
lazy from gui.pilot.window import PilotWindow
lazy from gui.review.window import ReviewWindow
lazy from labelling.packs.opening import is_pack, open_pack
lazy from labelling.study.backups import list_backups
lazy from labelling.study.storage import Lost
lazy from metrics.schema import open_as_manager

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core fonts-wqy-microhei"
)
INSTALL_HINT = f"On Debian or Ubuntu, Qt needs: sudo apt install {DEBIAN_PACKAGES}"


def missing_library() -> str | None:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"The window cannot open, as Qt lacks a system library ({error}).\n{INSTALL_HINT}"
    return None


def obstacle_to_window() -> str | None:
    """Why nobody would see a window, if that is so."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in displays):
        return "There is no display to open the window on. All else works without one: see truthreel --help."
    return missing_library()


def _require_window() -> None:
    # Someone who names a Qt platform, such as vnc, has no need of a display.
    if obstacle := missing_library() if os.environ.get("QT_QPA_PLATFORM") else obstacle_to_window():
        raise Refusal(obstacle)


def _shown_as_pack(path: Path) -> bool:
    if not is_pack(path):
        return False
    pack = open_pack(path)
    _require_window()
    run(lambda: PackWindow(pack))
    return True


def show_pilot(path: Path | None) -> None:
    if path and _shown_as_pack(path):
        return
    study = lost = None
    try:
        study = open_as_manager(path) if path else None
    except Lost as refusal:
        if not list_backups(refusal.path):
            raise
        lost = refusal
    _require_window()
    run(lambda: PilotWindow(study, lost))


def show_review(path: Path, reviewer: str | None) -> None:
    if _shown_as_pack(path):
        return
    _require_window()
    run(lambda: ReviewWindow(path, reviewer or settings.recall("reviewer")))
