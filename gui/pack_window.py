"""The review window as a pack opens it: as the pack's reviewer, and saying what to send back."""

from PySide6.QtCore import Qt

from gui.review.window import ReviewWindow
from gui.widgets import STRETCH, button, frame, row, show_folder, text
from labelling.packs.opening import OpenPack


class PackWindow(ReviewWindow):
    def __init__(self, pack: OpenPack) -> None:
        super().__init__(pack.file, pack.reviewer)
        show = button("Show its folder", lambda: show_folder(pack.file.parent), "key")
        show.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        line = row(
            text(
                "Everything saves as you go. When you are done, or at any time before, send back only",
                "muted",
            ),
            text(pack.file.name),
            STRETCH,
            show,
            spacing=5,
        )
        line.setContentsMargins(12, 4, 12, 4)
        self.setMenuWidget(frame(line, "side"))
