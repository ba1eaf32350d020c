"""The clocks of the systems under test: their checks, and signs that one is wrong."""
