"""The arena, and the body that the motor readout moves in it."""
