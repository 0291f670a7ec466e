"""Cutting a rate circuit out of a connectome, and its controls. Nothing here needs PyTorch."""
