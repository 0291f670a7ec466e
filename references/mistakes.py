"""The model as ports of it get it wrong. With the default rules, it is float64.py's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from references.experiment import Experiment
from references.float64 import ADAPTATION_MV, DELAY, NEVER, REFRACTORY, SYNAPSE_MV, A, B, D

# u and g after a step's leak are uu·u + ug·g and gg·g.
LEAKS = {
    "exact": (A, (A - B) / 3, B),
    "forward Euler steps": (0.995, 0.005, 0.98),
    "Euler steps, g before u": (0.995, 0.005 * 0.98, 0.98),
    "Euler steps for u, with an exact decay of g": (0.995, 0.005, B),
    "Euler steps for u, after an exact decay of g": (0.995, 0.005 * B, B),
    "exponential Euler steps": (A, 1 - A, B),
    "exponential Euler steps, g before u": (A, (1 - A) * B, B),
}
INHIBITORS = {"GABA": "gaba", "glutamate": "glu", "histamine": "his|ha$"}


@dataclass(frozen=True)
class Rules:
    delay: int = DELAY
    refractory: int = REFRACTORY
    keeps: str = ""  # which of u and g take input while refractory
    keeps_when_spiking: str = ""  # and which in the spike's own step
    resets_g: bool = True
    leaks_while_refractory: str = ""  # which of u and g
    leak: str = "exact"
    scale: float = 1.0  # of the right one
    exciting: str = ""  # a pattern for the inhibitory transmitters that excite instead
    unsigned: bool = False
    transposed: bool = False
    even_gains: bool = False
    other_adaptation: bool = False
    late_steps: int = 0  # of the table's times


def usual_mistakes(experiment: Experiment) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each one's kind, its description and its rules. A wrong scale is fitted, so it is not among them."""
    for change in (-1, 1):
        yield (
            "times",
            f"times shifted by a step: every spike is a step {'late' if change > 0 else 'early'}",
            {"late_steps": change},
        )
        yield "delay", f"a delay of {DELAY + change} steps, not {DELAY}", {"delay": DELAY + change}
        period = REFRACTORY + change
        yield "refractory", f"a refractory period of {period} steps, not {REFRACTORY}", {"refractory": period}
    kept = {"synaptic input": "g", "synaptic and drive input": "ug", "drive input": "u"}
    for what, leaking, own_step in product(kept, ("", "g", "ug"), (False, True)):
        rules = {"keeps": kept[what], "keeps_when_spiking": kept[what] * own_step, "leaks_while_refractory": leaking}
        yield "kept input", f"{what} kept while refractory", rules
    for what, leaking in product(kept, ("", "g", "ug")):
        rules = {"keeps_when_spiking": kept[what], "leaks_while_refractory": leaking}
        yield "kept input", f"{what} kept in the step of a spike", rules
    for leaking, own_step in product(("", "g", "ug"), (False, True)):
        rules = {"keeps_when_spiking": "g" * own_step, "leaks_while_refractory": leaking}
        yield "reset", "g not reset after a spike", {"resets_g": False, **rules}
    for name in list(LEAKS)[1:]:
        yield "euler", f"{name}, in place of the exact solution", {"leak": name}
    transmitters = {cell.transmitter.lower() for cell in experiment.network.cells}
    present = {name: each for name, each in INHIBITORS.items() if any(re.match(each, word) for word in transmitters)}
    if (experiment.network.synapses.data < 0).any():
        yield "sign", "a wrong sign: every synapse excites", {"unsigned": True}
    if len(present) > 1:
        for name, pattern in present.items():
            yield "sign", f"a wrong sign: {name} excites", {"exciting": pattern}
    if len(present) > 2:
        yield "sign", "a wrong sign: only GABA inhibits", {"exciting": "glu|his|ha$"}
    yield "direction", "connections that run from post to pre", {"transposed": True}
    yield "gains", "a drive without each member's gain", {"even_gains": True}
    words = "no adaptation; judge it without" if experiment.adapt else "adaptation; judge it with"
    yield "adaptation", f"{words} --adapt", {"other_adaptation": True}


class Mistaken:
    """Steps as `Float64` does: `leak()`, then `finish(fired)`."""

    def __init__(self, experiment: Experiment, rules: Rules) -> None:
        self._experiment, self._rules, network = experiment, rules, experiment.network
        size, self.step = len(network.cells), 0
        self.u, self.g, self.theta, self._drive = np.zeros((4, size))
        self.last, self.free = np.full(size, NEVER), np.ones(size, bool)
        self._levels, self._in_flight = dict.fromkeys(experiment.targets, 0), [np.empty(0, np.int64)] * rules.delay
        self._synapses = network.synapses.T.tocsr() if rules.transposed else network.synapses
        self._signs = np.ones(size)
        if rules.exciting:
            self._signs[[bool(re.match(rules.exciting, cell.transmitter.lower())) for cell in network.cells]] = -1

    def leak(self) -> None:
        rules, (uu, ug, gg) = self._rules, LEAKS[self._rules.leak]
        if self._experiment.adapt != rules.other_adaptation:
            self.theta = D * self.theta + (1 - D) * ADAPTATION_MV * (self.last >= self.step - REFRACTORY)
        self.free = self.last <= self.step - rules.refractory
        np.copyto(self.u, uu * self.u + ug * self.g, where="u" in rules.leaks_while_refractory or self.free)
        np.copyto(self.g, gg * self.g, where="g" in rules.leaks_while_refractory or self.free)

    def finish(self, fired: np.ndarray) -> None:
        rules, experiment = self._rules, self._experiment
        for name, level in experiment.changes.get(self.step, {}).items():
            members, mv_per_level = experiment.targets[name]
            self._drive[members] += (level - self._levels[name]) * (1 / 64 if rules.even_gains else mv_per_level)
            self._levels[name] = level
        senders = self._in_flight.pop(0)
        arriving = self._synapses[senders]
        counts = (
            abs(arriving.data)
            if rules.unsigned
            else arriving.data * self._signs[senders].repeat(np.diff(arriving.indptr))
        )
        synaptic = (
            SYNAPSE_MV * experiment.network.scale * rules.scale * np.bincount(arriving.indices, counts, len(self.g))
        )

        self.u[fired] = 0
        if rules.resets_g:
            self.g[fired] = 0
        for name, quantity, added in (("g", self.g, synaptic), ("u", self.u, self._drive)):
            hearing = self.free | (name in rules.keeps)
            hearing[fired] = name in rules.keeps_when_spiking
            quantity += added * hearing
        self.last[fired] = self.step
        self._in_flight.append(fired)
        self.step += 1
