"""Made-up situations with the scripted pilot's move, spread evenly over its rules."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random

from fly_core.hosts.words import SENSES
from fly_core.world.body.arena import AIR, FLOOR, LID, PERCH, PERCH_TOP, PERCHED, SUGAR, WALL, direction
from fly_core.world.body.body import FED_MS, HEAD, Body
from fly_core.world.pilots.rules import RULES, decide
from fly_core.world.pilots.situations import Situation, describe
from fly_core.world.pilots.visitors import pick

HELD_OUT_ONE_IN = 8


@dataclass(frozen=True)
class Example:
    situation: Situation
    words: dict[str, str]
    rule: str
    move: str


def is_held_out(situation: Situation) -> bool:
    """Whether the small pilot never trains on this situation, whatever its seed, the senses or the message."""
    return zlib.crc32(str(situation._replace(message="")).encode()) % HELD_OUT_ONE_IN == 0


def examples(random: Random, *, held_out: bool) -> Iterator[Example]:
    """Yield examples without end, in rounds that have one for each rule, in any order."""
    waiting: dict[str, Example] = {}
    for rule in (rule for _ in count() for rule in sorted(RULES, key=lambda _: random.random())):
        while rule not in waiting:
            body = _body(random)
            if is_held_out(situation := describe(body)) == held_out:
                words = _words(body, situation, random)
                example = Example(situation, words, *decide(situation, words))
                waiting[example.rule] = example
        yield waiting.pop(rule)


def _body(random: Random) -> Body:
    """Draw a body. Most are near the sugar or the perch and face it roughly, since that is where the rules change."""
    place = pick([FLOOR] * 6 + [AIR] * 3 + [PERCHED], random)
    goal = pick([SUGAR, PERCH], random)
    reach = WALL - HEAD
    goal = goal if place == FLOOR else PERCH
    mm = random.uniform(0, PERCH.radius if place == PERCHED else pick([6, 16, 26, 60], random))
    east, north = direction(toward := random.uniform(0, 360))
    x, y = (min(max(at, -reach), reach) for at in (goal.x - mm * east, goal.y - mm * north))
    heading = toward + random.uniform(-1, 1) * pick([20, 45, 180, 180], random)
    z = {FLOOR: 0, PERCHED: PERCH_TOP, AIR: random.uniform(0, LID)}[place]
    fed = (
        FED_MS
        if random.random() < (0.8 if goal == PERCH else 0.25)
        else pick([0, int(FED_MS * random.random())], random)
    )
    return Body(x, y, heading % 360, place, z, fed_ms=fed)


def _words(body: Body, situation: Situation, random: Random) -> dict[str, str]:
    """Draw the printed senses. The neurons lag behind the body, so now and then a word does not fit the place."""
    tasted = body.tastes()
    chances = {
        "sweet": 0.85 if tasted == "sugar" else 0.04,
        "bitter": 0.85 if tasted == "bitter" else 0.02,
        "extended": 0.7 if tasted == "sugar" else 0.05,
        "touching": 0.6 if situation.wall <= 2 else 0.1,
        "beating": 0.6 if body.place == AIR else 0.1,
    }
    return {
        name: next((word for word in sense.roles if random.random() < chances[word]), sense.quiet)
        for name, sense in SENSES.items()
    }
