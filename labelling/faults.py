"""The log of Truthreel's own faults, for a user to send us. It holds only tracebacks."""

import logging
import platform
import threading
from contextlib import closing, suppress
from pathlib import Path
from traceback import format_exception
lazy from importlib.metadata import version
lazy from logging.handlers import RotatingFileHandler

from labelling.folders import data_folder

LARGEST_LOG = 500_000
_OLDER_LOGS = 2
_one_at_a_time = threading.Lock()


def log_file() -> Path:
    return data_folder() / "faults.log"


def describe_fault(error: BaseException) -> str:
    """With no values of variables, which could hold what a reviewer has written."""
    versions = f"Truthreel {version('truthreel')}, Python {platform.python_version()}, {platform.platform()}"
    return f"{versions}\n{''.join(format_exception(error))}"


def log_fault(description: str) -> Path | None:
    """Gives the file, unless it cannot be written."""
    with suppress(OSError), _one_at_a_time:
        # It is open only for a moment, since Windows cannot rotate a file that another copy holds.
        handler = RotatingFileHandler(
            log_file(), "a", LARGEST_LOG, _OLDER_LOGS, encoding="utf-8", errors="backslashreplace"
        )
        with closing(handler):
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(logging.makeLogRecord({"msg": description}))
        return log_file()
    return None
