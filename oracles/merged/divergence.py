"""How far one model's next-token distribution is from another's."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch

MOST_KL = 1e-3  # nats


def divergences(reference: torch.Tensor, found: torch.Tensor) -> torch.Tensor:
    """Return KL(reference, found) at each position. What `found` gives to any further tokens counts against it."""
    expected, given = (each.double().log_softmax(dim=-1) for each in (reference, found))
    terms = expected.exp() * (expected - given[..., : expected.shape[-1]])
    return terms.masked_fill(expected == -math.inf, 0).sum(dim=-1).clamp(min=0)
