"""The pilot manager's window."""
