"""The reviewer's actions and their keys. Hints and the help page are worded from this table."""

from dataclasses import dataclass

from PySide6.QtGui import QKeySequence

from gui import settings


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    default: str
    repeats: bool = False
    """Whether holding the key down does it again."""


TYPE_KEYS = 9

GROUPS = {
    "Moving": (
        Action("toggle", "Play or pause; clear a sheet", "Space"),
        Action("slower", "Slower, then reverse", "J"),
        Action("pause", "Stop", "K"),
        Action("faster", "Play, then faster", "L"),
        Action("frame_back", "Back one frame", ",", repeats=True),
        Action("frame_on", "Forward one frame", ".", repeats=True),
        Action("hop_back", "Back 2 seconds", "Left", repeats=True),
        Action("hop_on", "Forward 2 seconds", "Right", repeats=True),
        Action("leap_back", "Back 10 seconds", "Shift+Left", repeats=True),
        Action("leap_on", "Forward 10 seconds", "Shift+Right", repeats=True),
        Action("previous_label", "Previous label", "[", repeats=True),
        Action("next_label", "Next label", "]", repeats=True),
        Action("replay", "Replay the label", "R"),
        Action("first_unwatched", "First unwatched moment", "G"),
        Action("pace", "Slow on activity, or not", "P"),
    ),
    "Labelling": (
        Action("find_type", "Find a type by name", "T"),
        Action("set_start", "Move the start here", "I"),
        Action("set_end", "Move the end here", "O"),
        Action("uncertain", "Uncertain, or certain again", "U"),
        Action("attributes", "Type, attributes and zone", "A"),
        Action("note", "Note", "N"),
        Action("count", "Count what is in this frame", "C"),
        Action("remove", "Remove the label", "Del"),
        Action("unviewable", "Start or end unviewable time", "X"),
        Action("undo", "Undo", "Ctrl+Z", repeats=True),
        Action("redo", "Redo", "Ctrl+Shift+Z", repeats=True),
    ),
    "Looking": (
        Action("zoom", "Zoom the picture", "Z"),
        Action("brighten", "Brighten the picture", "B"),
        Action("trails", "Trail sheets", "S"),
        Action("highlight", "Highlight on a sheet", "H"),
        Action("grid", "Other cameras", "V"),
        Action("choose_views", "Choose other cameras", "Shift+V"),
        Action("timeline_in", "Zoom the timeline in", "=", repeats=True),
        Action("timeline_out", "Zoom the timeline out", "-", repeats=True),
        Action("help", "The standard and the keys", "?"),
    ),
    "Saving": (
        Action("save_clip", "A clip of the label", "E"),
        Action("save_still", "A still of this frame", "Shift+E"),
    ),
    "Tasks": (
        Action("sign_off", "Sign off and open the next", "Return"),
        Action("reopen", "Reopen the last", "Backspace"),
        Action("previous_task", "Previous task", "PgUp"),
        Action("next_task", "Next task", "PgDown"),
    ),
    "Event types": (
        *(Action(f"mark_{n}", f"Start or end type {n}", str(n)) for n in range(1, TYPE_KEYS + 1)),
        *(
            Action(f"another_{n}", f"Start another of type {n}", f"Shift+{n}")
            for n in range(1, TYPE_KEYS + 1)
        ),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}


class Bindings:
    def __init__(self) -> None:
        changed = settings.recall_group("keys")
        self._keys = {
            name: QKeySequence(changed.get(name, action.default)) for name, action in ACTIONS.items()
        }

    def key(self, name: str) -> QKeySequence:
        return self._keys[name]

    def hint(self, name: str) -> str:
        return self._keys[name].toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")

    def rebind(self, name: str, key: QKeySequence) -> None:
        """An action that had this key takes the old one in exchange, so that none is left without."""
        exchanged = {other: self._keys[name] for other, held in self._keys.items() if held == key}
        for changed, new in (exchanged | {name: key}).items():
            self._keys[changed] = new
            settings.remember(f"keys/{changed}", new.toString())

    def reset(self) -> None:
        for name, action in ACTIONS.items():
            self.rebind(name, QKeySequence(action.default))
