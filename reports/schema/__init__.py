"""The types of everything that a run records, a file for each subject, and reading them back with msgspec."""
