"""Experiments on the model."""
