"""Scoring a language model on text, before and after merging."""
