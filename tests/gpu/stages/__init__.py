"""The stages of tests/gpu/run.py. `plan` orders them, `supervisor` runs them, and `work` is what each one does."""
