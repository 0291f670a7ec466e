"""The weights that the construction calls for, and what the bridge must compute."""
