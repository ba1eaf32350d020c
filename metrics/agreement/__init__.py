"""Second reviews, and how well they agree with the first."""
