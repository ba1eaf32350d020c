"""What the windows remember on this computer."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QWidget

from labelling.folders import settings_folder

_MOST_RECENT = 8


def _settings() -> QSettings:
    return QSettings(str(settings_folder() / "truthreel.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: str = "") -> str:
    return str(_settings().value(key, default, type=str))


def recall_group(group: str) -> dict[str, str]:
    stored = _settings()
    stored.beginGroup(group)
    return {key: str(stored.value(key, type=str)) for key in stored.childKeys()}


def remember(key: str, value: str) -> None:
    if (stored := _settings()).value(key) != value:  # Each write waits for the disk.
        stored.setValue(key, value)


def recent_studies() -> list[Path]:
    return [Path(line) for line in recall("recent").splitlines() if Path(line).is_file()]


def note_recent(study: Path) -> None:
    paths = list(dict.fromkeys([study, *recent_studies()]))
    remember("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


def restore_geometry(window: QWidget, key: str) -> None:
    if not window.restoreGeometry(QByteArray.fromHex(recall(f"geometry/{key}").encode())):
        room = window.screen().availableSize()
        window.resize(min(1440, room.width() - 8), min(900, room.height() - 40))


def save_geometry(window: QWidget, key: str) -> None:
    remember(f"geometry/{key}", bytes(window.saveGeometry().data()).hex())
