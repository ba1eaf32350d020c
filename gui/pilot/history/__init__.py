"""The trend across evaluations, and the log."""
