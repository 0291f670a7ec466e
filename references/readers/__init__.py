"""The references' own readers of connectomes and language models."""
