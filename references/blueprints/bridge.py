"""The answer bridge and the printed senses of docs/merged.md, line by line, in float64."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from references.readers.host import BaseModel
from references.world.calibration import Calibration

# The reference word, the threshold and the span of each command, in a model that has no calibration for its host.
FIT: dict[str, tuple[str, float, float]] = {
    "forward": ("stop", 2, 15 / 16),
    "left": ("stop", 0, 15 / 64),
    "right": ("stop", 0, 15 / 64),
    "back": ("forward", 1.5, 15 / 64),
    "jump": ("forward", 1.5, 15 / 64),
    "fly": ("forward", 0, 15 / 16),
    "groom": ("stop", 0.25, 15 / 64),
}
# The other commands whose scores a command's is lessened by, and how much of each is let off.
RIVALS = {
    "forward": {"left": 3, "right": 3, "groom": 0},
    "left": {"right": 0, "groom": 0},
    "right": {"left": 0, "groom": 0},
    "back": {"groom": 0},
}
THRESHOLDS_HZ: dict[str, float] = {"sugar": 20, "bitter": 20, "proboscis": 15, "antenna": 10, "wing_power": 100}


@dataclass(frozen=True)
class Numbers:
    fit: dict[str, tuple[str, float, float]]
    thresholds_hz: dict[str, float]

    @classmethod
    def of(cls, calibration: Calibration | None) -> "Numbers":
        if not calibration:
            return cls(FIT, THRESHOLDS_HZ)
        own = calibration["host"] and calibration["host"]["answer_bridge"]
        fit = own and {name: (own[name]["reference"], own[name]["threshold"], 15 / own[name]["slope"]) for name in FIT}
        return cls(fit or FIT, THRESHOLDS_HZ | {"wing_power": calibration["wings"]["beating_hz"]})


def unit_residual(base: BaseModel, residual: np.ndarray) -> np.ndarray:
    exact = residual.astype(np.float64)
    return np.asarray(exact / np.sqrt(np.mean(exact**2) + base.shape["eps"]))


def move_logits(base: BaseModel, residual: np.ndarray) -> dict[str, float]:
    normed = unit_residual(base, residual) * base.gain()
    return {word: float(row @ normed) for word, row in base.move_rows.items()}


def unclipped_levels(logits: Mapping[str, float], numbers: Numbers) -> dict[str, float]:
    score = {word: max(0, logits[word] - logits[reference]) for word, (reference, _, _) in numbers.fit.items()}
    levels = {}
    for word, (_, threshold, span) in numbers.fit.items():
        margin = score[word] - sum(max(0, score[rival] - let_off) for rival, let_off in RIVALS.get(word, {}).items())
        levels[word] = 15 * (margin - threshold) / span
    return levels


def printed_words(rates: Mapping[str, float], tokens: Mapping[str, int], numbers: Numbers) -> dict[str, str]:
    """Return the word that the model must print for each sense, given the roles' rates.

    A role that the connectome lacks is silent. Of two equal tastes, greedy decoding takes the lower token.
    """
    above = {role: rates.get(role, 0) > threshold for role, threshold in numbers.thresholds_hz.items()}
    sugar, bitter = rates.get("sugar", 0), rates.get("bitter", 0)
    taste = "sweet" if (sugar, -tokens["sweet"]) > (bitter, -tokens["bitter"]) else "bitter"
    return {
        "taste": taste if above["sugar"] or above["bitter"] else "nothing",
        "proboscis": "extended" if above["proboscis"] else "folded",
        "antennae": "touching" if above["antenna"] else "free",
        "wings": "beating" if above["wing_power"] else "still",
    }
