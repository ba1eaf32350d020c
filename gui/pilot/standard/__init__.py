"""The Standard page."""
