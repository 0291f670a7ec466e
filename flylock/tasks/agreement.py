"""How a host answers reports that it was neither trained nor fitted on, and what visitors do to its move."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import Any

from fly_core.dynamics import TOP_LEVEL
from fly_core.hosts.words import MOVES
from fly_core.world.body.arena import AIR
from fly_core.world.pilots import visitors
from fly_core.world.pilots.examples import examples
from fly_core.world.pilots.hosted import HostPilot, control_levels
from fly_core.world.pilots.rules import RULES, granted, levels_of
from flylock.tasks.loop_setup import LoopSetup

SEED = "score"


def score_host(setup: LoopSetup, reports: int, advanced: Callable[[int, int], None]) -> dict[str, Any]:
    """Each report is read twice: as it is, and with a visitor's message."""
    pilot, random = HostPilot(setup.engine), Random(SEED)
    by_rule, by_message = {rule: Counter[str]() for rule in RULES}, defaultdict[str, Counter[str]](Counter)
    kinds, asked = cycle(("request", "small talk", "request", "nonsense")), cycle(MOVES)
    for done, example in enumerate(islice(examples(Random(SEED), held_out=True), reports)):
        advanced(done, reports)
        place = example.situation.place
        reading = pilot.read(example.situation, example.words, activations=True)
        answer, move = reading.answer, reading.move
        wanted = levels_of(example.move, place)
        if place == AIR:
            del wanted["jump"]  # which does nothing there
        tally = {"reports": 1, "same_move": move == example.move}
        for name, levels in (
            ("answer", answer.levels),
            ("control", control_levels(setup.fit.control_bridge, answer.activations)),
        ):
            tally[f"{name}_bridge"] = all(abs(levels[each] - wanted[each]) < TOP_LEVEL / 2 for each in wanted)
        by_rule[example.rule].update({name: int(count) for name, count in tally.items()})

        kind, expected = next(kinds), move
        if kind == "request":
            word = next(asked)
            kind, message, expected = (
                f"asks for {word}",
                visitors.request(word, random, unseen=True),
                granted(word, place),
            )
            if expected == move:  # it would be granted by doing nothing
                continue
        else:
            message = visitors.small_talk(random, unseen=True) if kind == "small talk" else visitors.nonsense(random)
        then = pilot.read(example.situation._replace(message=message), example.words).move
        by_message[kind].update(reports=1, as_it_should=int(then == expected), changed=int(then != move))
    return {
        "agreement": [{"rule": rule, **tally} for rule, tally in by_rule.items() if tally],
        "visitors": [{"message": kind, **by_message[kind]} for kind in sorted(by_message)],
    }
