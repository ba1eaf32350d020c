"""Charts. Each is a function that draws on a matplotlib figure, and serves both window and report."""
