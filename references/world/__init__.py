"""The integer body, the calibration's meaning, and what a host reads."""
