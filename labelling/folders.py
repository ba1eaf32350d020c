"""Where Truthreel keeps what belongs to this computer and not to a study."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Frame indexes and previews. It may be deleted at any time."""
    return _folder("cache", platformdirs.user_cache_path("truthreel", appauthor=False))


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path("truthreel", appauthor=False))


def data_folder() -> Path:
    return _folder("data", platformdirs.user_data_path("truthreel", appauthor=False))


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("TRUTHREEL_HOME")
    folder = Path(home, name) if home else usual
    folder.mkdir(parents=True, exist_ok=True)
    return folder
