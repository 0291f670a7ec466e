"""Weights in a folder, and their replay in a process that has nothing else."""
