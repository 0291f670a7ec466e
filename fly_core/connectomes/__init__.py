"""Connectomes in every supported format, and the named groups of their neurons."""
