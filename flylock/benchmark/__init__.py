"""Timing the engines side by side."""
