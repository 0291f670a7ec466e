"""The checks of the body and of the closed loop."""
