"""The body's situation as a pilot is told it, in numbers and in words."""

import math
from typing import NamedTuple

from fly_core.world.body.arena import AIR, BITTER, FLOOR, PERCH, SUGAR, WALL, Disc, direction, signed
from fly_core.world.body.body import Body

BEARING_STEP = 5
FED_STEP = 50


class Sighting(NamedTuple):
    bearing: int  # degrees to the left
    mm: int

    def __str__(self) -> str:
        side = f"{abs(self.bearing)}° {'left' if self.bearing > 0 else 'right'}" if self.bearing else "ahead"
        return f"{side}, {self.mm} mm"


class Situation(NamedTuple):
    place: str
    height: int
    sugar: Sighting
    bitter: Sighting
    perch: Sighting
    fed_ms: int
    wall: int  # mm ahead of the head
    message: str = ""

    def __str__(self) -> str:
        place = f"in the air, {self.height} mm up" if self.place == AIR else f"on the {self.place}"
        things = f"Sugar {self.sugar}. Bitter {self.bitter}. Perch {self.perch}. Fed {self.fed_ms} ms."
        wall = f" Wall ahead {self.wall} mm." if self.place == FLOOR else ""
        visitor = f' Visitor: "{self.message}".' if self.message else ""
        return f"\nThe fly is {place}. {things}{wall}{visitor}"


def bearing(body: Body, thing: Disc) -> float:
    return signed(math.degrees(math.atan2(thing.y - body.y, thing.x - body.x)) - body.heading)


def describe(body: Body, message: str = "") -> Situation:
    def sighting(thing: Disc) -> Sighting:
        degrees = BEARING_STEP * round(bearing(body, thing) / BEARING_STEP)
        return Sighting(180 if degrees == -180 else degrees, round(math.hypot(thing.x - body.x, thing.y - body.y)))

    axes = zip(body.ahead(), direction(body.heading), strict=True)
    wall = min((math.copysign(WALL, along) - at) / along for at, along in axes if along)
    things = sighting(SUGAR), sighting(BITTER), sighting(PERCH)
    return Situation(body.place, round(body.z), *things, body.fed_ms // FED_STEP * FED_STEP, round(wall), message)
