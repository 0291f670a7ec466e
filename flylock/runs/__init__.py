"""What the commands share: a run's inputs, its provenance, and the files that it leaves."""
