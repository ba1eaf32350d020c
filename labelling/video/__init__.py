"""Reading video: the frame index, decoding, playback and excerpts."""
