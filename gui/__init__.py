"""The windows. Qt lives here and nowhere else."""

import builtins

PLAIN_IMPORT = builtins.__import__
"""Python's own, taken before PySide puts another in its place."""
