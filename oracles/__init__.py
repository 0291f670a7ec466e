"""Comparisons that give a verdict with evidence."""
