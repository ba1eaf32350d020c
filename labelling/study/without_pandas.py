"""Loads sqlite-utils without pandas, which it imports only to learn one column type.

That takes a third of a second, which the window and the lighter commands need not wait for.
"""

import sys
from importlib import import_module

if "pandas" not in sys.modules:
    sys.modules["pandas"] = None  # type: ignore[assignment]
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
