"""Keeping previews and frame indexes within their share of the disk."""

import math
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from labelling.errors import Refusal
from labelling.folders import cache_folder

GIGABYTE = 10**9

_SETTING = "TRUTHREEL_CACHE_GB"


def cache_limit() -> int:
    """In bytes."""
    typed = os.environ.get(_SETTING) or "20"
    with suppress(ValueError):
        if 0 < float(typed) < math.inf:
            return round(float(typed) * GIGABYTE)
    raise Refusal(f"{_SETTING} is '{typed}'. It must be a number of gigabytes, such as 20.")


def trim_cache(limit: int, spare_since: float = math.inf) -> None:
    """Delete what was used longest ago, until the rest fits. A piece's two files go together.

    Pieces used since `spare_since` go last of all, so that a scan's indexes cannot push out its previews.
    """
    cache = cache_folder()
    entries: dict[Path, list[tuple[Path, os.stat_result]]] = defaultdict(list)
    for path in [*cache.glob("scans/*/*"), *cache.glob("indexes/*")]:
        with suppress(OSError):  # Another window may be trimming too.
            entries[path.with_suffix("")].append((path, path.stat()))
    excess = sum(about.st_size for files in entries.values() for _, about in files) - limit

    def worth(entry: Path) -> tuple[bool, float]:
        used = max(about.st_mtime for _, about in entries[entry])
        return used >= spare_since and entry.parent.name != "indexes", used

    for entry in sorted(entries, key=worth):
        if excess <= 0:
            return
        with suppress(OSError):  # Windows keeps a file that is being played, and any system a folder in use.
            for path, about in entries[entry]:
                path.unlink()
                excess -= about.st_size
            entry.parent.rmdir()
