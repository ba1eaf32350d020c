"""The keys that work a player from the table beside it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from gui.player.player import Player
from labelling.clocks import SECOND


def bind_player_keys(table: QWidget, player: Player) -> None:
    for key, action in {
        "Space": player.toggle,
        "J": player.slower,
        "K": player.pause,
        "L": player.faster,
        ",": partial(player.step, -1),
        ".": partial(player.step, 1),
        "Left": partial(player.jump, -2 * SECOND),
        "Right": partial(player.jump, 2 * SECOND),
        "Z": player.cycle_zoom,
        "B": player.cycle_brightness,
    }.items():
        shortcut = QShortcut(QKeySequence(key), table, context=Qt.ShortcutContext.WidgetShortcut)
        shortcut.activated.connect(action)
