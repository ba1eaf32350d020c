"""The Measures page: items, counts and identity."""
