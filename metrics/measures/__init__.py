"""The other things that camera systems report: a decision for each item, counts, and identities."""
