"""A whole run, and the digest of its spikes."""

import hashlib
from dataclasses import dataclass

import numpy as np

from fly_core.engines.engine import Recording
from fly_core.engines.state import State
from reports.schema.entries import SpikeFigures
from reports.schema.results import CheckResult


@dataclass(frozen=True)
class Outcome:
    recording: Recording
    final: State


def spikes_sha256(steps: np.ndarray, ids: np.ndarray) -> str:
    """Return the digest of the sorted (step, ID) pairs, as little-endian 64-bit integers."""
    pairs = np.column_stack([each.astype("<i8") for each in (steps, ids)])  # beside a float, an ID would be rounded
    return hashlib.sha256(pairs.tobytes()).hexdigest()


def checked_sha256(result: CheckResult) -> str:
    """Return the digest of the spikes on which a check passed, so that a timed run can be held to them."""
    digest = result.figures_as(SpikeFigures).spikes_sha256
    if digest is None:
        raise ValueError(f"{result.name} vouches for no spikes: {result.summary}")
    return digest
