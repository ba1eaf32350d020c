"""Notices that end in buttons: what is in doubt about footage, and what can be done about it."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QFrame

from gui.widgets import button, column, empty_out, frame, plain_tip, row, text

Notice = tuple[str, Mapping[str, Callable[[], object]]]

_MOST_SHOWN = 3


class Notices(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=6)
        self.setLayout(self._lines)
        self.hide()

    def show_notices(self, notices: Sequence[Notice]) -> None:
        """The most pressing come first."""
        empty_out(self._lines)
        for words, answers in notices[:_MOST_SHOWN]:
            label = text(words, wrap=True)
            line = row(label, *(button(title, action) for title, action in answers.items()), grow=label)
            line.setContentsMargins(12, 6, 6, 6)
            self._lines.addWidget(frame(line, "card"))
        if more := notices[_MOST_SHOWN:]:
            rest = text(f"And {len(more)} more.", "muted")
            rest.setToolTip(plain_tip("\n\n".join(words for words, _ in more)))
            self._lines.addWidget(rest)
        self.setVisible(bool(notices))
