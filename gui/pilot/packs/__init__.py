"""Making packs, merging what comes back, and settling conflicts."""
