"""The rate circuits in float64, and their cuts, from the files alone."""
