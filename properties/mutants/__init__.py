"""Faults in the real code and weights, which some check must catch, and harmless changes, which all must pass."""
