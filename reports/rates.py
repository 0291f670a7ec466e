"""A share of successes or a mean, with its uncertainty."""

import math
import statistics
from collections.abc import Sequence

Z_95 = 1.959963984540054


def wilson(successes: int, tries: int) -> tuple[float, float]:
    """The 95% interval."""
    middle, scale = successes + Z_95**2 / 2, tries + Z_95**2
    half = Z_95 * math.sqrt(successes * (tries - successes) / tries + Z_95**2 / 4)
    return max(0.0, (middle - half) / scale), min(1.0, (middle + half) / scale)


def t_interval(values: Sequence[float]) -> tuple[float, float]:
    """Student's 95% interval for the mean of two or more."""
    from scipy.special import stdtrit

    half = float(stdtrit(len(values) - 1, 0.975)) * statistics.stdev(values) / math.sqrt(len(values))
    return statistics.fmean(values) - half, statistics.fmean(values) + half


def rate_in_words(successes: int, tries: int) -> str:
    if not tries:
        return ""
    low, high = wilson(successes, tries)
    return f"{successes}/{tries} ({100 * low:.0f}-{high:.0%})"
