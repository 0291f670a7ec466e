"""The body, a millisecond at a time. docs/world.md gives its rules."""

from typing import NamedTuple

from fly_core.world.body.arena import AIR, BITTER, FLOOR, LID, PERCH, PERCH_TOP, PERCHED, SUGAR, WALL, direction, signed
from fly_core.world.body.motor import Efforts

HEAD = 1.2  # mm ahead of the centre
# Per ms.
FORWARD_MM, BACK_MM, GROOMING_MM, TURN_DEGREES = 0.014, 0.008, 0.0, 0.16
FLIGHT_MM, CLIMB_MM, JUMP_MM, SWERVE_DEGREES = 0.12, 0.15, 0.14, 1.5

INERTIA_MS = 100
DUST_MS = 300
FED_MS = 500
HELD_HEIGHT = 20.0
LEAST_WINGS = 0.42
LEAST_GROOMING = 0.5
SWERVE_FROM = 12.0
SWERVE_FULLY = 7.0
AWAY_DEGREES = 30.0
BIAS_DEGREES = 1 / 7  # so that no round heading is torn between swerving left and right
# By the signs of x and y at the walls that are near.
INWARD = {(-1, 0): 0, (-1, -1): 45, (0, -1): 90, (1, -1): 135, (1, 0): 180, (1, 1): 225, (0, 1): 270, (-1, 1): 315}


class Body(NamedTuple):
    """The body's state at one millisecond. The default stands in the middle of the floor.

    Attributes:
        x: Its centre, in mm from the middle of the arena.
        y: The same, along the other axis.
        heading: In degrees, anticlockwise from the x axis.
        place: "floor", "air" or "perch".
        z: Its height, in mm.
        speed: Along the heading, in mm per ms.
        climb: Upward, in mm per ms.
        dust_ms: How long it would have to groom to be clean.
        fed_ms: How long it has fed, up to 500 ms.
    """

    x: float = 0.0
    y: float = 0.0
    heading: float = 0.0
    place: str = FLOOR
    z: float = 0.0
    speed: float = 0.0
    climb: float = 0.0
    dust_ms: int = 0
    fed_ms: int = 0

    def ahead(self, mm: float = HEAD) -> tuple[float, float]:
        """Return the point that lies `mm` ahead of the centre. The default is the head."""
        east, north = direction(self.heading)
        return self.x + mm * east, self.y + mm * north

    def tastes(self) -> str | None:
        """Return "sugar" or "bitter" if the head is on that drop, and else None."""
        if self.place != FLOOR:
            return None
        head = self.ahead()
        if SUGAR.holds(*head):
            return "sugar"
        if BITTER.holds(*head):
            return "bitter"
        return None

    def is_possible(self) -> bool:
        """Whether the body is inside the arena, at a height that fits its place, and within every other range."""
        heights = {FLOOR: self.z == 0, AIR: 0 <= self.z <= LID, PERCHED: self.z == PERCH_TOP}
        return (
            heights.get(self.place, False)
            and all(abs(at) <= WALL - HEAD for at in (self.x, self.y))
            and abs(self.heading) <= 360
            and abs(self.speed) <= FLIGHT_MM
            and abs(self.climb) <= CLIMB_MM
            and self.dust_ms in range(DUST_MS + 1)
            and self.fed_ms in range(FED_MS + 1)
        )


def move(body: Body, efforts: Efforts) -> Body:
    x, y, heading, place, z, speed, climb, dust_ms, fed_ms = body
    turn = TURN_DEGREES * (efforts.left - efforts.right)
    if efforts.sucking and body.tastes() == "sugar":
        fed_ms = min(fed_ms + 1, FED_MS)
    if place != AIR and efforts.jumping:
        place = AIR
        climb = JUMP_MM

    if place == AIR:
        flying = efforts.wings >= LEAST_WINGS
        wanted = (HELD_HEIGHT * efforts.wings - z) / INERTIA_MS if flying else -CLIMB_MM
        speed += (FLIGHT_MM * efforts.wings * flying - speed) / INERTIA_MS
        climb += (min(max(wanted, -CLIMB_MM), CLIMB_MM) - climb) / INERTIA_MS
        heading = _swerved(heading + turn, x, y)
    elif efforts.groom >= LEAST_GROOMING:
        speed = GROOMING_MM
        dust_ms = max(dust_ms - 1, 0)
    else:
        speed = FORWARD_MM * efforts.forward - BACK_MM * efforts.back
        heading += turn

    east, north = direction(heading)
    reach = WALL - HEAD
    x, y = min(max(x + speed * east, -reach), reach), min(max(y + speed * north, -reach), reach)
    if place == AIR:
        was_above = z >= PERCH_TOP
        z = z + climb
        if z <= 0:
            place = FLOOR
            z = 0.0
            climb = 0.0
        elif z >= LID:
            z = LID
            climb = 0.0
        elif was_above and z < PERCH_TOP and PERCH.holds(x, y):
            place = PERCHED
            z = PERCH_TOP
            climb = 0.0
    elif place == PERCHED and not PERCH.holds(x, y):
        place = AIR
    return Body(x, y, heading % 360, place, z, speed, climb, dust_ms, fed_ms)


def _swerved(heading: float, x: float, y: float) -> float:
    """Return the heading after a ms of swerving away from near walls.

    A swerve ends exactly on the heading that is far enough away, so that small differences fade and do not grow.
    """
    near = WALL - SWERVE_FROM
    sides = (x > near) - (x < -near), (y > near) - (y < -near)
    if sides == (0, 0):
        return heading
    off = signed(heading - INWARD[sides] + BIAS_DEGREES) - BIAS_DEGREES
    excess = abs(off) - ((45 if all(sides) else 90) - AWAY_DEGREES)
    urgency = min((max(abs(x), abs(y)) - near) / (SWERVE_FROM - SWERVE_FULLY), 1.0)
    turn = min(max(excess, 0.0), SWERVE_DEGREES * urgency)
    return heading - turn if off > 0 else heading + turn
