"""A headline figure, which opens the rows behind it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from gui.widgets import column, text
from metrics.wording import Headline


class Card(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._caption, self.figure = text("", "caption"), text("", "figure")
        self._detail = text("", "muted", wrap=True)
        self._detail.setFixedHeight(2 * self._detail.fontMetrics().lineSpacing())
        self._detail.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._lines = column(self._caption, self.figure, self._detail, spacing=2, margin=12)
        self.setLayout(self._lines)

    def show_headline(self, headline: Headline) -> None:
        self._caption.setText(headline.caption.upper())
        self.figure.setText(headline.figure)
        self._detail.setText(headline.detail.replace("; ", "\n", 1))
        self.setAccessibleName(f"{headline.caption}: {headline.figure}. {headline.detail}")
        self.setFixedHeight(self._lines.sizeHint().height())
