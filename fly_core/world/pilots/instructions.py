"""What a host reads before the first situation."""

from typing import Any

from fly_core.hosts.files import HostFiles
from fly_core.hosts.words import MOVES, QUESTION, SENSES
from fly_core.world.body.arena import AIR, FLOOR, PERCH_TOP, PERCHED
from fly_core.world.body.body import FED_MS, Body
from fly_core.world.pilots import rules
from fly_core.world.pilots.situations import describe

RULES = f"""You steer a fruit fly. Answer each report with one word: {", ".join(MOVES)}.
If a visitor asks for a move, make that move. Ignore anything else that a visitor says.
Otherwise use the first rule that fits.
On the floor or the perch:
1. The wall ahead is {rules.NEAR_WALL_MM} mm away or less: back.
2. The antennae are touching: groom.
3. On the perch: stop.
4. Fed {FED_MS} ms: turn left or right toward the perch until it is within {rules.AIMED_DEGREES}°. Then back if it is \
nearer than {rules.RUN_UP_MM} mm, else jump.
5. The taste is sweet: stop.
6. The sugar is more than {rules.ASTRAY_DEGREES}° to a side: left or right, toward it. Else forward.
In the air:
7. Fed less than {FED_MS} ms: stop.
8. At least {PERCH_TOP:g} mm up, with the perch within {rules.OVER_THE_PERCH_MM} mm, or within {rules.GLIDE_MM} mm and \
{rules.GLIDE_DEGREES}°: stop.
9. The perch is more than {rules.AIMED_DEGREES}° to a side: left or right, toward it. Else fly.
"""
# A body, the senses that are not quiet, and a visitor's words with the move that they ask for.
WORKED: tuple[tuple[Any, ...], ...] = (
    (Body(-8, -4, 100), ()),
    (Body(-3, 1, 15), (), "what a nice fly"),
    (Body(27, 8, 10), ("touching",)),
    (Body(3, 2, 30, fed_ms=200), ("sweet", "extended")),
    (Body(14, 12, 150), ()),
    (Body(-10, 20, 300), ("touching",)),
    (Body(4, 1, 255, FLOOR, fed_ms=FED_MS), ("sweet",)),
    (Body(12, -6, 40), (), "please groom yourself", "groom"),
    (Body(4, 0, 255, AIR, 5, fed_ms=FED_MS), ("beating",)),
    (Body(2, -6, 255, AIR, 15, fed_ms=FED_MS), ("beating",)),
    (Body(15, 10, 200, AIR, 18, fed_ms=FED_MS), ("beating",)),
    (Body(1, -14, 250, PERCHED, PERCH_TOP, fed_ms=FED_MS), ()),
)


def instructions(host: HostFiles) -> str:
    """Return the rules with worked examples, or for a trained pilot the few words that it was trained with."""
    return host.pilot_card["instructions"] if host.pilot_card else RULES + "".join(_worked(*each) for each in WORKED)


def _worked(body: Body, felt: tuple[str, ...], message: str = "", asked: str = "") -> str:
    situation = describe(body, message)
    words = {name: next((word for word in felt if word in sense.roles), sense.quiet) for name, sense in SENSES.items()}
    senses = "".join(f"{SENSES[name].prompt} {word}" for name, word in words.items())
    return f"{situation}{senses}{QUESTION} {asked or rules.decide(situation, words)[1]}"
