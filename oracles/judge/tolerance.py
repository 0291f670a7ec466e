"""How near its threshold a membrane must be for either decision, to spike or not, to count as right."""

DEFAULT_TOLERANCE_MV = 1e-3
WIDEST_TOLERANCE_MV = 0.1  # under half of what one step of the strongest drive adds
