"""Generated networks, in bulk, through the chain."""
