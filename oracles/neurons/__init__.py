"""The checks of the fly alone."""
