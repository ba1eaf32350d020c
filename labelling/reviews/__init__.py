"""Tasks, labels and watched time, and the reference that they add up to."""
