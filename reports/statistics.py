"""A share of successes or a mean with its uncertainty, and a test between two means."""

import math
import statistics
from collections.abc import Sequence
from itertools import combinations

import numpy as np

Z_95 = 1.959963984540054
DEALS = 20_000


def wilson(successes: int, tries: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a rate of success."""
    middle = successes + Z_95**2 / 2
    scale = tries + Z_95**2
    half = Z_95 * math.sqrt(successes * (tries - successes) / tries + Z_95**2 / 4)
    return max(0.0, (middle - half) / scale), min(1.0, (middle + half) / scale)


def t_interval(values: Sequence[float]) -> tuple[float, float]:
    """Return Student's 95% interval for the mean of two or more values."""
    from scipy.special import stdtrit

    half = float(stdtrit(len(values) - 1, 0.975)) * statistics.stdev(values) / math.sqrt(len(values))
    return statistics.fmean(values) - half, statistics.fmean(values) + half


def rate_in_words(successes: int, tries: int) -> str:
    if not tries:
        return ""
    low, high = wilson(successes, tries)
    return f"{successes}/{tries} ({100 * low:.0f}-{high:.0%})"


def permutation_p(first: Sequence[float], second: Sequence[float]) -> float:
    """Return how often dealing the values out anew parts the two means as far, either way. Exact up to 20,000 deals."""
    values = np.array([*first, *second], np.float64)
    size = len(first)
    if exact := math.comb(len(values), size) <= DEALS:
        deals = np.array(list(combinations(values, size)))
    else:
        deals = np.random.default_rng(0).permuted(np.tile(values, (DEALS, 1)), axis=1)[:, :size]
    seen = abs(values[:size].mean() - values.mean()) - 1e-12 * abs(values).max()  # so that rounding splits no tie
    as_far = int((abs(deals.mean(axis=1) - values.mean()) >= seen).sum())
    return as_far / len(deals) if exact else (as_far + 1) / (DEALS + 1)
