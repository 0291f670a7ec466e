"""The conditions that every experiment has: the connectome's own wiring, and its two controls."""

OWN = "connectome"
SHUFFLED = "shuffled"
NO_EDGES = "no edges"
