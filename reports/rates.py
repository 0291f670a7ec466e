"""A share of successes, with its uncertainty."""

import math

Z_95 = 1.959963984540054


def wilson(successes: int, tries: int) -> tuple[float, float]:
    """The 95% interval."""
    middle, scale = successes + Z_95**2 / 2, tries + Z_95**2
    half = Z_95 * math.sqrt(successes * (tries - successes) / tries + Z_95**2 / 4)
    return max(0.0, (middle - half) / scale), min(1.0, (middle + half) / scale)


def rate_in_words(successes: int, tries: int) -> str:
    if not tries:
        return ""
    low, high = wilson(successes, tries)
    return f"{successes}/{tries} ({100 * low:.0f}-{high:.0%})"
