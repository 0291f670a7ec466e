"""Where things are. Lengths are in mm, and angles in degrees, anticlockwise from the x axis."""

from functools import lru_cache
from typing import NamedTuple


class Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def holds(self, x: float, y: float) -> bool:
        east, north = x - self.x, y - self.y
        return east * east + north * north <= self.radius * self.radius


WALL = 30.0
LID = 28.0
SUGAR, BITTER, PERCH = Disc(5, 3, 3.5), Disc(-14, 10, 3.5), Disc(0, -15, 7)
PERCH_TOP = 12.0
FLOOR, AIR, PERCHED = PLACES = "floor", "air", "perch"


@lru_cache(maxsize=2)  # a body's heading is asked for several times in each ms
def direction(degrees: float) -> tuple[float, float]:
    """The cosine and the sine, by Taylor's series: math's last bit depends on the machine, and a replay's must not."""
    quarters = round(degrees / 90)
    angle = (degrees - 90 * quarters) * 0.017453292519943295
    square = angle * angle
    cosine = 1.0
    sine = 1.0
    for even, odd in ((182, 210), (132, 156), (90, 110), (56, 72), (30, 42), (12, 20), (2, 6)):
        cosine, sine = 1 - cosine * square / even, 1 - sine * square / odd
    sine *= angle
    return ((cosine, sine), (-sine, cosine), (-cosine, -sine), (sine, -cosine))[quarters % 4]


def signed(degrees: float) -> float:
    """The same angle, from -180 up to 180."""
    return (degrees + 180) % 360 - 180
