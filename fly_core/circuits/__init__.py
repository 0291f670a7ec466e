"""Rate networks that are cut from a connectome: the cuts, the engine and the models."""
