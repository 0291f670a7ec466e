"""Saved weights against the source files. It reads both by itself, and imports nothing from the system under test."""
