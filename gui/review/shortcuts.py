"""Which command each action runs, and the keys that trigger them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from gui.player.player import Player
from gui.review.excerpts import save_frame, save_label_clip
from gui.review.keys import ACTIONS, TYPE_KEYS
from labelling.clocks import SECOND
lazy from gui.review.window import ReviewWindow

Command = Callable[[], object]


def player_commands(player: Player) -> dict[str, Command]:
    return {
        "toggle": player.toggle,
        "slower": player.slower,
        "pause": player.pause,
        "faster": player.faster,
        "frame_back": lambda: player.step(-1),
        "frame_on": lambda: player.step(1),
        "hop_back": lambda: player.jump(-2 * SECOND),
        "hop_on": lambda: player.jump(2 * SECOND),
        "leap_back": lambda: player.jump(-10 * SECOND),
        "leap_on": lambda: player.jump(10 * SECOND),
        "zoom": player.cycle_zoom,
        "brighten": player.cycle_brightness,
    }


def _commands(window: ReviewWindow) -> dict[str, Command]:
    """What belongs to the task in hand is looked up when the key is pressed."""

    def mark(number: int, *, another: bool) -> None:
        window.marking.mark_by_number(number, another=another)

    return {
        **player_commands(window.player),
        "previous_label": lambda: window.marking.go_to_neighbour(-1),
        "next_label": lambda: window.marking.go_to_neighbour(1),
        "replay": lambda: window.marking.replay(),
        "first_unwatched": lambda: window.marking.go_to_unwatched(),
        "pace": window.scanning.toggle_pace,
        "find_type": lambda: window.questions.find_type(),
        "set_start": lambda: window.marking.move_edge("start"),
        "set_end": lambda: window.marking.move_edge("end"),
        "uncertain": lambda: window.marking.toggle_uncertain(),
        "attributes": lambda: window.questions.attributes(),
        "note": lambda: window.questions.note(),
        "count": lambda: window.questions.count(),
        "remove": lambda: window.marking.remove(),
        "unviewable": lambda: window.marking.mark_unviewable(),
        "undo": lambda: window.marking.turn_history("undo"),
        "redo": lambda: window.marking.turn_history("redo"),
        "trails": window.sweep.enter,
        "highlight": window.sweep.refuse_highlight,
        "grid": window.views.toggle,
        "choose_views": window.views.choose,
        "save_clip": lambda: save_label_clip(window, window.marking),
        "save_still": lambda: save_frame(window, window.marking),
        "timeline_in": lambda: window.timeline.zoom(2),
        "timeline_out": lambda: window.timeline.zoom(0.5),
        "help": window.show_help,
        "sign_off": lambda: window.after_marks(window.sign_off),
        "reopen": lambda: window.after_marks(window.reopen),
        "previous_task": lambda: window.switch_by(-1),
        "next_task": lambda: window.switch_by(1),
        **{f"mark_{n}": partial(mark, n, another=False) for n in range(1, TYPE_KEYS + 1)},
        **{f"another_{n}": partial(mark, n, another=True) for n in range(1, TYPE_KEYS + 1)},
    }


class Shortcuts:
    def __init__(self, window: ReviewWindow, run: Callable[[str, Command], None]) -> None:
        self._bindings = window.bindings
        self._shortcuts = {}
        for name, command in _commands(window).items():
            self._shortcuts[name] = shortcut = QShortcut(window)
            shortcut.setAutoRepeat(ACTIONS[name].repeats)
            shortcut.activated.connect(partial(run, name, command))
        self.enable(True)

    def enable(self, enabled: bool) -> None:
        for name, shortcut in self._shortcuts.items():
            key = self._bindings.key(name)
            shortcut.setKeys(
                [key, QKeySequence(Qt.Key.Key_Enter)] if key == QKeySequence("Return") else [key]
            )
            shortcut.setEnabled(enabled)
