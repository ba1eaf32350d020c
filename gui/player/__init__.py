"""The video view, timeline and transport that both windows use."""
