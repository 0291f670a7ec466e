"""The rate engine, and the four models that are built on it."""
