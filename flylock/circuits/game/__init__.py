"""A side-scroller of our own, for the platformer."""
