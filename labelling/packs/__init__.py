"""Blind packs: tasks and their footage, sent to a reviewer's own computer, and the work that comes back."""
