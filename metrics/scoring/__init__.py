"""Scoring: from tables of events, alerts and reviewed time to outcomes, tallies and curves.

It is a pure function of the tables, and the order of their rows never matters.
"""

from metrics.scoring.rules import Rules
lazy from metrics.intervals import Estimate
lazy from metrics.scoring.curves import Curve
lazy from metrics.scoring.evidence import Evidence, check_names, name_warnings
lazy from metrics.scoring.outcomes import AlertOutcome, EventOutcome, MissReason
lazy from metrics.scoring.scorecard import Scorecard, score
lazy from metrics.scoring.tallies import Tally
lazy from metrics.scoring.windows import match_windows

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
