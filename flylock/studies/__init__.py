"""Sweeps and probes: many conditions in trials, beside shuffled wiring, with a signed report."""
