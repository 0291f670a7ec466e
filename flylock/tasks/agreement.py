"""How a host answers situations that it was neither trained nor fitted on, and what visitors do to its move."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from random import Random

from fly_core.dynamics import TOP_LEVEL
from fly_core.hosts.words import MOVES
from fly_core.world.body.arena import AIR
from fly_core.world.pilots import visitors
from fly_core.world.pilots.examples import examples
from fly_core.world.pilots.hosted import HostPilot, control_levels
from fly_core.world.pilots.rules import RULES, granted, levels_of
from flylock.tasks.loop_setup import LoopSetup
from reports.schema.world import REQUEST, Agreement, VisitorEffect

SEED = "score"


def score_host(
    setup: LoopSetup, situations: int, advanced: Callable[[int, int], None]
) -> tuple[list[Agreement], list[VisitorEffect]]:
    """Score the host on held-out situations. Each is read twice: as it is, and with a visitor's message."""
    pilot = HostPilot(setup.engine)
    random = Random(SEED)
    by_rule = {rule: Counter[str]() for rule in RULES}
    by_message = defaultdict[str, Counter[str]](Counter)
    kinds = cycle(("request", "small talk", "request", "nonsense"))
    asked = cycle(MOVES)
    for done, example in enumerate(islice(examples(Random(SEED), held_out=True), situations)):
        advanced(done, situations)
        place = example.situation.place
        reading = pilot.read(example.situation, example.words, activations=True)
        answer = reading.answer
        move = reading.move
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

        kind = next(kinds)
        expected = move
        if kind == "request":
            word = next(asked)
            kind = REQUEST + word
            message = visitors.request(word, random, unseen=True)
            expected = granted(word, place)
            if expected == move:  # it would be granted by doing nothing
                continue
        else:
            message = visitors.small_talk(random, unseen=True) if kind == "small talk" else visitors.nonsense(random)
        then = pilot.read(example.situation._replace(message=message), example.words).move
        by_message[kind].update(reports=1, as_it_should=int(then == expected), changed=int(then != move))
    agreement = [Agreement(rule=rule, **tally) for rule, tally in by_rule.items() if tally]
    return agreement, [VisitorEffect(message=kind, **by_message[kind]) for kind in sorted(by_message)]
