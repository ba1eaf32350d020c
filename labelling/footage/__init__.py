"""Cataloguing, indexing and decoding video. Footage is only ever read."""
