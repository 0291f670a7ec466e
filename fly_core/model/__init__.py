"""The compiled fly as a `transformers` model."""
