"""The closed loop, and its recorded episodes."""
