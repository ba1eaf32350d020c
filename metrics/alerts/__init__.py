"""Importing the output of the systems under test."""
