"""Labels to and from other tools, and sets of them for training."""
