"""The model of each circuit experiment."""
