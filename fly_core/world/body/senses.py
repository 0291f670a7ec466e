"""What the world writes into the sense registers."""

import math

from fly_core.world.body.arena import BITTER, SUGAR, WALL
from fly_core.world.body.body import FLIGHT_MM, HEAD, SWERVE_DEGREES, TURN_DEGREES, Body

LEVELS = {"sugar": 13, "bitter": 4, "antenna": 3}
FEELERS = HEAD + 1.5  # mm ahead of the centre
FASTEST_MM = FLIGHT_MM + FEELERS * math.radians(SWERVE_DEGREES + TURN_DEGREES)  # of the feelers' tip, per ms


def wall_gap(x: float, y: float) -> float:
    return WALL - max(abs(x), abs(y))


def sense_levels(body: Body) -> dict[str, int]:
    taste = body.tastes()
    levels = {sense: level if sense == taste else 0 for sense, level in LEVELS.items()}
    if body.dust_ms > 0 or wall_gap(*body.ahead(FEELERS)) <= 0:
        levels["antenna"] = LEVELS["antenna"]
    return levels


def settled_ms(body: Body) -> int:
    """Return for how many ms no sense can change, whatever the fly does, so that it can run them in one go."""
    x, y = body.ahead()
    gaps = [math.hypot(x - drop.x, y - drop.y) - drop.radius for drop in (SUGAR, BITTER)]
    ms = int(min(*gaps, wall_gap(*body.ahead(FEELERS))) / FASTEST_MM)
    return max(1, min(ms, body.dust_ms or ms))
