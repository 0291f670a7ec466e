"""The language model that a fly is merged with."""
