"""The body of docs/world.md in integers: adds, multiplies, shifts, compares, rounded divisions and a sine table.

Millimetres, turns, hertz and shares all count in units of 2^-40. Time is in ms.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

BITS, TABLE_BITS = 40, 16
ONE = 1 << BITS


def divide(a: int, b: int) -> int:
    return (2 * a + b) // (2 * b)


def times(a: int, b: int) -> int:
    return (a * b + (ONE >> 1)) >> BITS


def fixed(value: float | str, per: int = 1) -> int:
    """The one way in, for constants and for what comes from outside."""
    return round(Fraction(value) * ONE / per)


def clip(value: int, low: int, high: int) -> int:
    return low if value < low else high if value > high else value


@cache
def _sines() -> list[int]:
    return [round(ONE * math.sin(2 * math.pi * entry / 2**TABLE_BITS)) for entry in range(2**TABLE_BITS)]


def sine(turns: int) -> int:
    table, spare = _sines(), BITS - TABLE_BITS
    entry, between = (turns >> spare) & 0xFFFF, turns & ((1 << spare) - 1)
    return table[entry] + times(table[(entry + 1) & 0xFFFF] - table[entry], between << TABLE_BITS)


WALL, LID, TOP, HEAD, FEELERS = map(fixed, ("30", "28", "12", "1.2", "2.7"))
SUGAR, BITTER, PERCH = (tuple(map(fixed, disc)) for disc in ((5, 3, 3.5), (-14, 10, 3.5), (0, -15, 7)))
FORWARD, BACK, FLIGHT, CLIMB, JUMP = (fixed(mm_per_second, 1000) for mm_per_second in (14, 8, 120, 150, 140))
TURN, SWERVE, DEGREE = fixed(160, 360_000), fixed(1500, 360_000), fixed(1, 360)
LEAST_WINGS, HEAD_ON = fixed("0.42"), fixed("1261/7", 360)
RATE_ROLES = {"fly": "wing_power"} | {name: f"pool_{name}" for name in ("forward", "left", "right", "back", "groom")}


def within(disc: tuple[int, ...], x: int, y: int) -> bool:
    return (x - disc[0]) * (x - disc[0]) + (y - disc[1]) * (y - disc[1]) <= disc[2] * disc[2]


class Muscles:
    def __init__(self, calibration: Mapping[str, Any]) -> None:
        pools, self._wings = calibration["pools"], fixed(calibration["wings"]["full_hz"])
        self._full = {name: (fixed(pool["full_hz"]), fixed(pool["full_in_flight_hz"])) for name, pool in pools.items()}
        self._curves = [
            (name, RATE_ROLES[source], [(0, 0), *((fixed(x), fixed(y)) for x, y in curve)])
            for name, pool in pools.items()
            for source, curve in pool["cross_talk"].items()
        ]

    def efforts(self, rates: Mapping[str, int]) -> dict[str, int]:
        net = {name: rates[RATE_ROLES[name]] for name in self._full}
        for name, source, points in self._curves:
            beyond = next((index for index, (x, _) in enumerate(points) if x > rates[source]), None)
            if beyond is None:
                net[name] -= points[-1][1]
            else:
                (x0, y0), (x1, y1) = points[beyond - 1], points[beyond]
                net[name] -= y0 + divide((y1 - y0) * (rates[source] - x0), x1 - x0)
        net = {name: rate if rate >= ONE >> 10 else 0 for name, rate in net.items()}
        wings = min(divide(rates["wing_power"] << BITS, self._wings), ONE)
        return {"wings": wings} | {
            name: min(divide(net[name] << BITS, walking + times(flying - walking, wings)), ONE)
            for name, (walking, flying) in self._full.items()
        }


@dataclass
class IntegerBody:
    muscles: Muscles
    x: int
    y: int
    heading: int
    place: str
    z: int
    speed: int
    climb: int
    dust_ms: int
    fed_ms: int

    def ahead(self, length: int) -> tuple[int, int]:
        return self.x + times(length, sine(self.heading + (ONE >> 2))), self.y + times(length, sine(self.heading))

    def on(self, drop: tuple[int, ...]) -> bool:
        return self.place == "floor" and within(drop, *self.ahead(HEAD))

    def senses(self) -> dict[str, int]:
        touching = self.dust_ms > 0 or max(map(abs, self.ahead(FEELERS))) >= WALL
        return {"sugar": 13 * self.on(SUGAR), "bitter": 4 * self.on(BITTER), "antenna": 3 * touching}

    def step(self, rates: Mapping[str, int]) -> None:
        self.effort = effort = self.muscles.efforts(rates)
        if self.fed_ms < 500 and rates["proboscis"] > 15 << BITS and self.on(SUGAR):
            self.fed_ms += 1
        if self.place != "air" and min(rates["jump_left"], rates["jump_right"]) > 55 << BITS:
            self.place, self.climb = "air", JUMP
        if self.place != "air" and effort["groom"] >= ONE >> 1:
            self.speed, self.dust_ms = 0, self.dust_ms - (self.dust_ms > 0)
        else:
            self.heading += times(TURN, effort["left"] - effort["right"])
            if self.place == "air":
                self._fly(effort["wings"])
            else:
                self.speed = times(FORWARD, effort["forward"]) - times(BACK, effort["back"])
        self.heading &= ONE - 1
        self.x, self.y = (clip(at, HEAD - WALL, WALL - HEAD) for at in self.ahead(self.speed))
        self._rise_or_land()

    def _fly(self, wings: int) -> None:
        speed, climb = 0, -CLIMB
        if wings >= LEAST_WINGS:
            speed, climb = times(FLIGHT, wings), clip(divide(20 * wings - self.z, 100), -CLIMB, CLIMB)
        self.speed += divide(speed - self.speed, 100)
        self.climb += divide(climb - self.climb, 100)

        # The way in from each wall within 12 mm, in eighths of a turn.
        gaps = {4: WALL - self.x, 6: WALL - self.y, 0: WALL + self.x, 2: WALL + self.y}
        if near := [way for way, gap in gaps.items() if gap < 12 << BITS]:
            eighths = 7 if near == [6, 0] else sum(near) >> (len(near) - 1)
            off = ((self.heading - (eighths << BITS - 3) + HEAD_ON) & (ONE - 1)) - HEAD_ON
            urgency = min(divide((12 << BITS) - min(gaps.values()), 5), ONE)
            turn = clip(abs(off) - (60 if len(near) == 1 else 15) * DEGREE, 0, times(SWERVE, urgency))
            self.heading += -turn if off > 0 else turn

    def _rise_or_land(self) -> None:
        over_the_perch, height = within(PERCH, self.x, self.y), self.z + self.climb
        if self.place != "air":
            self.place = "air" if self.place == "perch" and not over_the_perch else self.place
        elif over_the_perch and self.z >= TOP > height:
            self.place, self.z, self.climb = "perch", TOP, 0
        elif height <= 0:
            self.place, self.z, self.climb = "floor", 0, 0
        else:
            self.z, self.climb = (height, self.climb) if height < LID else (LID, 0)
