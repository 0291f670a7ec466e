"""The checks of a circuit experiment."""
