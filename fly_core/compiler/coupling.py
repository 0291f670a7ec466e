"""Every number that joins a fly to its host."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fly_core.compiler.layout import Layout
from fly_core.dynamics import LEVEL_PARTS, TOP_LEVEL
from fly_core.hosts.words import COMMANDS, MOVES, SENSES, TERMS
from fly_core.world.calibration.record import PUBLISHED_FIT, Calibration

FINAL_NORM = "norm.weight"
TERM_COMMANDS = np.array([list(COMMANDS).index(name) for name, _ in TERMS])
TERM_SIGNS = np.array([term.sign for _, term in TERMS])


@dataclass(frozen=True)
class Coupling:
    gains: dict[str, np.ndarray]  # the host's residual norms once widened, under the host's names
    rows: np.ndarray  # [term, host dim]: differences of unembedding rows
    slopes: np.ndarray  # by term, in levels per logit
    offsets: np.ndarray  # by term, in levels
    thresholds: np.ndarray  # by command, in levels
    thresholds_hz: np.ndarray  # by sense

    def unclipped_levels(self, normed: np.ndarray) -> np.ndarray:
        """Return each command's level before clipping, from the host's residual after its final norm."""
        terms = np.rint(self.slopes * (self.rows @ normed) * LEVEL_PARTS) / LEVEL_PARTS
        return np.bincount(TERM_COMMANDS, TERM_SIGNS * np.maximum(terms - self.offsets, 0)) - self.thresholds


def clipped(levels: np.ndarray) -> np.ndarray:
    return np.clip(levels, 0, TOP_LEVEL)


def norm_names(layout: Layout) -> list[str]:
    norms = ("input_layernorm", "post_attention_layernorm")
    return [
        *(f"layers.{index}.{norm}.weight" for index in range(len(layout.host.layers)) for norm in norms),
        FINAL_NORM,
    ]


def widened_gains(layout: Layout, stored: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Rescale the host's norm gains for a norm that averages over the whole stream.

    Qwen's norms, the final one among them, store the gain less 1.
    """
    host = layout.host
    gains = {}
    less_one = host.family == "qwen3_5"
    for name in norm_names(layout):
        gain = (stored[name].astype(np.float64) + less_one) * (host.width / layout.width) ** 0.5
        gains[name] = (gain - (less_one or name == FINAL_NORM)).astype(np.float32)
    return gains


def couple(
    layout: Layout, gains: Mapping[str, np.ndarray], move_rows: np.ndarray, calibration: Calibration | None
) -> Coupling:
    """Work out the coupling from the host's norm weights as it stores them, and each move word's unembedding row."""
    row = dict(zip(MOVES, move_rows, strict=True))
    fits = calibration.host.answer_bridge if calibration and calibration.host else PUBLISHED_FIT
    thresholds_hz = {name: sense.threshold_hz for name, sense in SENSES.items()}
    thresholds_hz |= {"wings": calibration.wings.beating_hz} if calibration else {}
    return Coupling(
        gains=widened_gains(layout, gains),
        rows=np.stack([row[term.word] - row[fits[term.word].reference] for _, term in TERMS]),
        slopes=np.array([fits[name].slope for name, _ in TERMS], np.float32),
        offsets=np.array([fits[name].slope * term.offset for name, term in TERMS], np.float32),
        thresholds=np.array([fits[name].slope * fits[name].threshold for name in COMMANDS], np.float32),
        thresholds_hz=np.array(list(thresholds_hz.values()), np.float32),
    )
