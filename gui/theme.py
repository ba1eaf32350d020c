"""Colours and the style sheet."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QMenu, QWidget

import resources
from gui import settings


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str
    good: str
    bad: str
    warn: str


DARK = Theme(
    window="#14171c",
    panel="#1b1f26",
    raised="#272c35",
    line="#333a45",
    text="#e4e8ee",
    muted="#939dab",
    accent="#5aa2f5",
    on_accent="#0c1420",
    selected="#24384f",
    good="#4cc39b",
    bad="#f2796b",
    warn="#e9b44c",
)
LIGHT = Theme(
    window="#f3f5f8",
    panel="#ffffff",
    raised="#e9edf2",
    line="#d5dbe3",
    text="#1b2330",
    muted="#5d6877",
    accent="#1f66c1",
    on_accent="#ffffff",
    selected="#dfebfa",
    good="#17795c",
    bad="#bd3a2b",
    warn="#8f6200",
)

_TYPE_COLOURS = (
    "#f0a23b",
    "#b48cf2",
    "#56c8e8",
    "#f07fae",
    "#c9d650",
    "#f2796b",
    "#7f9cf5",
    "#d9b38c",
    "#6fd6b0",
)


def type_colour(position: int) -> str:
    """The colour of the standard's event type at that position, for use on a dark ground."""
    return _TYPE_COLOURS[position % len(_TYPE_COLOURS)]


def chosen_theme() -> Theme:
    """The desktop's, unless the user has chosen one."""
    desktop = DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return {"light": LIGHT, "dark": DARK}.get(settings.recall("theme"), desktop)


def offer_themes(menu: QMenu, chosen: Callable[[], object]) -> None:
    group = QActionGroup(menu)
    for title, name in (("As the &desktop", ""), ("&Light", "light"), ("Dar&k", "dark")):
        action = group.addAction(menu.addAction(title, partial(settings.remember, "theme", name)))
        action.setCheckable(True)
        action.setChecked(name == settings.recall("theme"))
        action.triggered.connect(lambda: chosen())


def apply_theme(window: QWidget, theme: Theme) -> None:
    """Style one window and its dialogs, so that a dark window and a light one can be open together."""
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), theme.text),
        ((role.Base, role.ToolTipBase), theme.panel),
        ((role.Highlight,), theme.selected),
        ((role.Accent, role.Link), theme.accent),
        ((role.PlaceholderText,), theme.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    window.setPalette(palette)
    window.setAttribute(Qt.WidgetAttribute.WA_WindowPropagation)
    sheet = Template((resources.FOLDER / "style.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(sheet.substitute(asdict(theme), icons=(resources.FOLDER / "icons").as_posix()))
