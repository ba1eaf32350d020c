"""The clocks of the systems under test: their checks, and signs that one is wrong."""

from metrics.clocks.checks import corrected, describe_checks
from metrics.clocks.lags import lag_warnings

__all__ = ["corrected", "describe_checks", "lag_warnings"]
