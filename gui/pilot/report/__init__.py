"""The Report page."""

from gui.pilot.report.page import ReportPage

__all__ = ["ReportPage"]
