"""The rules that the scripted pilot follows. They use nothing that a situation does not say."""

from collections.abc import Mapping

from fly_core.dynamics import TOP_LEVEL
from fly_core.hosts.words import COMMANDS
from fly_core.world.body.arena import AIR, FLOOR, PERCH_TOP, PERCHED
from fly_core.world.body.body import FED_MS
from fly_core.world.pilots.situations import Sighting, Situation

NEAR_WALL_MM = 3
ASTRAY_DEGREES = 20
AIMED_DEGREES = 10
RUN_UP_MM = 12
GLIDE_MM = 11
GLIDE_DEGREES = 30
OVER_THE_PERCH_MM = 6
RULES = (
    "back off a wall",
    "groom",
    "turn to the sugar",
    "walk to the sugar",
    "feed",
    "face the perch",
    "make room to take off",
    "take off",
    "steer to the perch",
    "fly on",
    "glide",
    "land hungry",
    "rest on the perch",
)


def decide(situation: Situation, words: Mapping[str, str]) -> tuple[str, str]:
    """The rule that applies, and its move. `words` are the printed senses."""
    sugar = situation.sugar
    perch = situation.perch
    fed = situation.fed_ms >= FED_MS
    if situation.place == AIR:
        in_reach = perch.mm <= OVER_THE_PERCH_MM or (perch.mm <= GLIDE_MM and abs(perch.bearing) <= GLIDE_DEGREES)
        if not fed:
            return "land hungry", "stop"
        if in_reach and situation.height >= PERCH_TOP:
            return "glide", "stop"
        return ("steer to the perch", _toward(perch)) if abs(perch.bearing) > AIMED_DEGREES else ("fly on", "fly")
    if situation.place == FLOOR and situation.wall <= NEAR_WALL_MM:
        return "back off a wall", "back"
    if words["antennae"] == "touching":
        return "groom", "groom"
    if situation.place == PERCHED:
        return "rest on the perch", "stop"
    if fed:
        if abs(perch.bearing) > AIMED_DEGREES:
            return "face the perch", _toward(perch)
        return ("make room to take off", "back") if perch.mm < RUN_UP_MM else ("take off", "jump")
    if words["taste"] == "sweet":
        return "feed", "stop"
    return (
        ("turn to the sugar", _toward(sugar))
        if abs(sugar.bearing) > ASTRAY_DEGREES
        else ("walk to the sugar", "forward")
    )


def _toward(thing: Sighting) -> str:
    return "left" if thing.bearing > 0 else "right"


def granted(request: str, place: str) -> str:
    """The move that comes nearest to a visitor's, in that place."""
    instead = {"forward": "fly", "back": "stop", "jump": "stop", "groom": "stop"} if place == AIR else {"fly": "jump"}
    return instead.get(request, request)


def levels_of(move: str, place: str) -> dict[str, float]:
    """Return each command's level for a move. The wings start with a jump, and go on through a turn in the air."""
    with_wings = move == "jump" or (place == AIR and move != "stop")
    raised = {move, "fly"} if with_wings else {move}
    return {name: float(TOP_LEVEL) if name in raised else 0.0 for name in COMMANDS}
