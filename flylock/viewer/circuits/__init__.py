"""Watching the circuits of a run."""
