"""The compiled fly as a `transformers` model. Only this package and the stock engine import PyTorch."""
