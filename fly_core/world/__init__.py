"""The body in its arena, the closed loop, its calibration and its pilots."""
