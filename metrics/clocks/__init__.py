"""The clocks of the systems under test."""
