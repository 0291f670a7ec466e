"""Fits the answer bridge and the control bridge to the scripted pilot's levels, by least squares."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from fly_core.compiler.coupling import clipped
from fly_core.hosts.words import COMMANDS, MOVES
from fly_core.world.calibration.file import STEEPEST, THRESHOLD_PARTS, TOP_THRESHOLD
from fly_core.world.calibration.record import CONTROLLED, PUBLISHED_FIT, Fit, Group, HostFit
from fly_core.world.pilots.examples import examples
from fly_core.world.pilots.hosted import HostPilot
from fly_core.world.pilots.rules import RULES, levels_of

if TYPE_CHECKING:
    from fly_core.engines.merged import MergedEngine

SITUATIONS = 20 * len(RULES)
GROUP_SIZE = 8
SEED = "fit"
SLOPES = np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, STEEPEST], float)
# A command's terms read its rivals' scores, so those come first. The two turns share a reference.
FIT_ORDER = (("groom",), ("left", "right"), ("forward",), ("back",), ("jump",), ("fly",))


@dataclass(frozen=True)
class Readings:
    """The host's move logits and the scripted pilot's levels, each with one entry for each situation."""

    logits: dict[str, np.ndarray]
    wanted: dict[str, np.ndarray]


def fit_host(engine: "MergedEngine", advanced: Callable[[int, int], None], situations: int = SITUATIONS) -> HostFit:
    """Fit both bridges to the host's readings of made-up situations. The engine's own bridge plays no part."""
    pilot = HostPilot(engine)
    answers = []
    agreed = []
    levels = []
    for done, example in enumerate(islice(examples(Random(SEED), held_out=False), situations)):
        advanced(done, situations)
        reading = pilot.read(example.situation, example.words, activations=True)
        answers.append(reading.answer)
        agreed.append(reading.move == example.move)
        levels.append(levels_of(example.move, example.situation.place))
    wanted = {command: np.array([each[command] for each in levels]) for command in COMMANDS}
    logits = np.array([list(engine.move_logits(each.residual).values()) for each in answers])
    readings = Readings(dict(zip(MOVES, logits[agreed].T, strict=True)), {c: wanted[c][agreed] for c in COMMANDS})
    activations = np.array([each.activations for each in answers])
    origin = engine.host.files.origin
    return HostFit(
        origin["name"],
        origin["files"],
        fit_answers(readings) if any(agreed) else PUBLISHED_FIT,
        {name: fit_group(activations, wanted[name]) for name in CONTROLLED},
        np.mean([each.residual for each in answers], axis=0).tolist(),
    )


def fit_answers(readings: Readings) -> dict[str, Fit]:
    """Fit each command's reference word, threshold and slope.

    Of references that fit equally well, stop is taken: against any other, stop cannot switch a command off.
    """
    fits: dict[str, Fit] = {}
    for commands in FIT_ORDER:
        references = [word for word in reversed(MOVES) if word not in commands]
        fits |= min((_fit_against(each, commands, fits, readings) for each in references), key=lambda pair: pair[0])[1]
    return {command: fits[command] for command in COMMANDS}


def _fit_against(
    reference: str, commands: tuple[str, ...], fitted: dict[str, Fit], readings: Readings
) -> tuple[float, dict[str, Fit]]:
    references = {word: fit.reference for word, fit in fitted.items()} | dict.fromkeys(commands, reference)
    scores = {word: readings.logits[word] - readings.logits[against] for word, against in references.items()}
    total = 0.0
    fits = {}
    for command in commands:
        margins = sum(term.sign * np.maximum(scores[term.word] - term.offset, 0) for term in COMMANDS[command])
        top = min(np.ceil(max(np.max(margins), 0) * THRESHOLD_PARTS), TOP_THRESHOLD * THRESHOLD_PARTS)
        thresholds = np.unique(np.linspace(0, top, 257).round()) / THRESHOLD_PARTS
        error, threshold, slope = _best_ramp(np.asarray(margins), readings.wanted[command], thresholds, SLOPES)
        total += error
        fits[command] = Fit(reference, threshold, slope)
    return total, fits


def _best_ramp(
    inputs: np.ndarray, wanted: np.ndarray, thresholds: np.ndarray, slopes: np.ndarray
) -> tuple[float, float, float]:
    """The squared error, threshold and slope. Clipping leaves no gradient, so every pair is tried.

    Where many fit exactly, the middle threshold of the slope with the most keeps furthest from both sides.
    """
    errors = np.square(clipped(slopes[:, None, None] * (inputs - thresholds[:, None])) - wanted).sum(axis=2)
    best = errors == errors.min()
    row = int(best.sum(axis=1).argmax())
    tied = thresholds[best[row]]
    return float(errors.min()), float(tied[len(tied) // 2]), float(slopes[row])


def fit_group(activations: np.ndarray, wanted: np.ndarray) -> Group:
    """Fit one group of the control bridge.

    It takes the neurons whose means, with the command and without it, lie the most deviations apart.
    """
    flat = activations.reshape(len(wanted), -1).astype(np.float64)
    on = wanted > 0
    spread = np.sqrt((flat[on].var(axis=0) + flat[~on].var(axis=0)) / 2) + 1e-6
    apart = (flat[on].mean(axis=0) - flat[~on].mean(axis=0)) / spread
    chosen = np.argsort(-abs(apart), kind="stable")[:GROUP_SIZE]
    weights = np.sign(apart[chosen]) / spread[chosen] / GROUP_SIZE
    totals = flat[:, chosen] @ weights
    _, threshold, slope = _best_ramp(totals, wanted, np.linspace(totals.min(), totals.max(), 257), SLOPES)
    places = (divmod(index, activations.shape[2]) for index in chosen.tolist())
    return Group([(*place, weight) for place, weight in zip(places, weights.tolist(), strict=True)], threshold, slope)
