"""Scoring: from tables of events, alerts and reviewed time to outcomes, tallies and curves.

It is a pure function of the tables, and the order of their rows never matters.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from metrics.scoring.rules import Rules

if TYPE_CHECKING:
    from metrics.intervals import Estimate
    from metrics.scoring.curves import Curve
    from metrics.scoring.evidence import Evidence, check_names, name_warnings
    from metrics.scoring.outcomes import AlertOutcome, EventOutcome, MissReason
    from metrics.scoring.scorecard import Scorecard, score
    from metrics.scoring.tallies import Tally
    from metrics.scoring.windows import match_windows

__all__ = [
    "AlertOutcome",
    "Curve",
    "Estimate",
    "EventOutcome",
    "Evidence",
    "MissReason",
    "Rules",
    "Scorecard",
    "Tally",
    "check_names",
    "match_windows",
    "name_warnings",
    "score",
]

_HOMES = {
    "metrics.intervals": ("Estimate",),
    "metrics.scoring.curves": ("Curve",),
    "metrics.scoring.evidence": ("Evidence", "check_names", "name_warnings"),
    "metrics.scoring.outcomes": ("AlertOutcome", "EventOutcome", "MissReason"),
    "metrics.scoring.scorecard": ("Scorecard", "score"),
    "metrics.scoring.tallies": ("Tally",),
    "metrics.scoring.windows": ("match_windows",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that importing `Rules` does not wait for pandas and scipy.
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
