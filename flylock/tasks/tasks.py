"""The closed loop's tasks: how each episode starts, how long it may take, and what counts as success."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from fly_core.world.body.arena import BITTER, FLOOR, PERCHED, SUGAR, WALL, direction, signed
from fly_core.world.body.body import DUST_MS, FED_MS, HEAD, LEAST_GROOMING, Body
from fly_core.world.body.motor import Efforts
from fly_core.world.body.senses import wall_gap
from fly_core.world.pilots.situations import bearing
from fly_core.world.pilots.visitors import request

LEAST_TURN_DEGREES = 10
CLEAR_MM = 3


@dataclass(frozen=True)
class Task:
    """One task, whose episode ends at its first success.

    `succeeded` gets the bodies so far, from the start's, and the efforts.
    """

    ms: int
    start: Callable[[Random], Body]
    succeeded: Callable[[list[Body], Efforts], bool]
    message: Callable[[Random], str] = lambda random: ""


def _facing(random: Random, sugar_mm: float, sugar_bearing: float) -> Body:
    toward = random.uniform(0, 360)
    east, north = direction(toward)
    return Body(SUGAR.x - sugar_mm * east, SUGAR.y - sugar_mm * north, (toward - sugar_bearing) % 360)


def _aside(random: Random) -> Body:
    return _facing(random, 10, random.uniform(30, 150) * (1 if random.random() < 0.5 else -1))


def _at_a_wall(random: Random) -> Body:
    outward = 90 * int(4 * random.random())
    along = random.uniform(-20, 20)
    gap = random.uniform(0.2, 1.2)
    east, north = direction(outward)
    out = WALL - HEAD - gap
    return Body(out * east - along * north, out * north + along * east, (outward + random.uniform(-20, 20)) % 360)


def _in_the_open(random: Random) -> Body:
    while True:
        body = Body(random.uniform(-20, 20), random.uniform(-20, 20), random.uniform(0, 360))
        if not any(drop._replace(radius=7).holds(body.x, body.y) for drop in (SUGAR, BITTER)):
            return body


def _has_turned(bodies: list[Body], efforts: Efforts) -> bool:
    """Whether the body has turned toward the sugar by the end. A turn that is taken back does not count."""
    if len(bodies) <= TASKS["orient"].ms:
        return False
    leftward = sum(signed(after.heading - before.heading) for before, after in pairwise(bodies))
    return leftward * (1 if bearing(bodies[0], SUGAR) > 0 else -1) > LEAST_TURN_DEGREES


def _has_backed_off(bodies: list[Body], efforts: Efforts) -> bool:
    clear = wall_gap(*bodies[-1].ahead()) >= CLEAR_MM and bodies[-1].speed < 0
    return clear and all(body.place == FLOOR for body in bodies)


TASKS = {
    "orient": Task(500, _aside, _has_turned),
    "walk": Task(
        3000,
        lambda random: _facing(random, 7, random.uniform(0, 360)),
        lambda bodies, _: bodies[-1].tastes() == "sugar",
    ),
    "back": Task(1000, _at_a_wall, _has_backed_off),
    "groom": Task(
        600, lambda random: _in_the_open(random)._replace(dust_ms=DUST_MS), lambda bodies, _: not bodies[-1].dust_ms
    ),
    "perch": Task(
        2000,
        lambda random: _facing(random, random.uniform(4, 6), random.uniform(0, 360))._replace(fed_ms=FED_MS),
        lambda bodies, _: bodies[-1].place == PERCHED,
    ),
    "request": Task(
        300,
        _in_the_open,
        lambda _, efforts: efforts.groom >= LEAST_GROOMING,
        lambda random: request("groom", random, unseen=True),
    ),
}
