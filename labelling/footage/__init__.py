"""The catalogue: which file shows which camera, and when. Footage is only ever read."""
