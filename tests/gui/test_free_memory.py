import ctypes
import platform
from pathlib import Path

import pytest

from gui import free_memory
from tests.gui.driving import PATIENCE


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc is asked")
def test_holes_in_the_heap_go_back_to_the_system(qtbot, monkeypatch):
    def megabytes():
        return int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0]) / 1000

    monkeypatch.setattr(free_memory, "_SECONDS_BETWEEN_RETURNS", 0.01)
    blocks = [ctypes.create_string_buffer(b"x" * 100_000) for _ in range(1000)]
    del blocks[::2]
    with_holes = megabytes()
    with free_memory.returning_free_memory():
        qtbot.waitUntil(lambda: megabytes() < with_holes - 30, timeout=PATIENCE)
