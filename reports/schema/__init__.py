"""The records of verdicts and timings, and reading them back."""
