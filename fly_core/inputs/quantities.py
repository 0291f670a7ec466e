"""What a column's name says that it holds, a rate or a time, and in which unit.

A column that is not asked for is ignored. One that means a rate or a duration must not be, so each reader either
reads it or refuses it by name.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from fly_core.inputs import cells
from fly_core.support.errors import InputError

HZ_PER_UNIT = {"hz": Decimal(1), "khz": Decimal(1000)}
MS_PER_UNIT = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), Decimal(1)),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Decimal(1000)),
    **dict.fromkeys(("us", "μs", "microseconds"), Decimal("0.001")),
    "steps": Decimal("0.1"),
}

# A name with nothing between its words.
_PLAIN_RATE = re.compile(
    r"(?:firing|spike|spiking|input|poisson|stim|stimulus|stimulation|excitation|activation|drive|kick|target)*"
    r"(?:rates?|freq|frequency|frequencies|rpoi|(?:f|r|fr)?(?=(?:in)?k?hz)|(?=hertz|spikesper))"
    r"(?:in)?(?P<unit>k?hz|hertz|1s|s1|(?:spikes|sp)?pers(?:ec|econd)?|spikess|sps)?"
)
_RATE_WORDS = re.compile(
    r"\b(?:(?:firing|spike|mean|avg|base|baseline|exc|max|min)?rates?"
    r"|freq(?:uen[cz][a-z]*)?|[km]?hz|hertz|r poi|fr|isi|(?:per|spikes) s(?:ec|econd)?)\b"
)
_SPREAD_WORDS = re.compile(r"\b(?:std|sd|sem|stdev)\b")

# Names with one space between their words.
_PULSE = r"(?:(?:pulse|stim|stimulus|drive) ?)?"
_UNIT = rf"(?:(?: in)? (?P<unit>{'|'.join(MS_PER_UNIT)})|(?P<joined>ms))?"
_PLAIN_TIMES = {
    "duration": re.compile(rf"{_PULSE}(?:durations?|dur|length|len|width|hold|for){_UNIT}"),
    "end": re.compile(rf"{_PULSE}(?:t ?|time ?)?(?:end|stop|off|until)(?: ?time)?{_UNIT}"),
    "other": re.compile(
        rf"{_PULSE}(?:t ?|time ?)?(?:start|begin|onset|offset|delay|period|interval|repeats?|pulses)(?: ?time)?{_UNIT}"
    ),
}
_TIME_WORDS = re.compile(r"\b(?:durations?|dur|ms|msec|milliseconds?|secs?|seconds|minutes)\b")
_END_WORDS = re.compile(
    r"\b(?:ends?|stops?|off|until|finish|lasts|hold|length|span|steps|frames|(?:on|stim|stimulus|pulse|drive) time)\b"
)
_IN_SECONDS = re.compile(r"(?:[\s_]\(s\)|\[s\]|_s)\s*$")  # of a name as it is written, since `Type(s)` is a plural


def words_of(name: str) -> str:
    """Return a name in lower case, with one space between its words: `firingRate (kHz)` is `firing rate khz`."""
    parted = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-zA-Z])(?=[0-9])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", parted.casefold()))


def means_a_rate(name: str) -> bool:
    """Whether the name speaks of a rate, plainly or not. A rate's spread, as in `std_hz`, is none."""
    words = words_of(name)
    return is_plain_rate(name) or bool(_RATE_WORDS.search(words) and not _SPREAD_WORDS.search(words))


def is_plain_rate(name: str) -> bool:
    """Whether the name can only mean the rate at which to excite a neuron."""
    return bool(_PLAIN_RATE.fullmatch(words_of(name).replace(" ", "")))


def rate_unit(name: str) -> Decimal | None:
    """Return the Hz that one unit of a plain rate stands for, or None if its name has no unit."""
    match = _PLAIN_RATE.fullmatch(words_of(name).replace(" ", ""))
    if not (match and match["unit"]):
        return None
    return HZ_PER_UNIT.get(match["unit"], HZ_PER_UNIT["hz"])


def time_meaning(name: str) -> tuple[str, Decimal | None] | None:
    """Return `duration`, `end` or `other`, with the ms in its unit if it has one; None if the name is not of a time."""
    words = words_of(name)
    for meaning, pattern in _PLAIN_TIMES.items():
        if match := pattern.fullmatch(words):
            return meaning, MS_PER_UNIT.get(match["unit"] or match["joined"])
    if (_TIME_WORDS.search(words) or _IN_SECONDS.search(name)) and not means_a_rate(name):
        return "other", None
    return None


def may_mean_an_end(name: str) -> bool:
    """Whether the name, in a table of events, may say when each one ends."""
    return bool(_END_WORDS.search(words_of(name)))


def is_the_time(name: str) -> bool:
    """Whether the name is that of a row's own time, in any unit."""
    return bool(re.fullmatch(rf"(?:t|time){_UNIT}", words_of(name)))


def refuse_columns(path: Path, names: Iterable[str], advice: str) -> None:
    """Raise for the first of these columns, which would otherwise be passed over in silence."""
    for name in names:
        raise InputError(f"{path}: the column {name.strip()[:40]!r} would have no effect; {advice}")


def parse_quantity(cell: str, unit: Decimal | None, units: dict[str, Decimal], decimal_commas: bool) -> Decimal:
    """Return a cell's number times its unit, which is the column's or follows the number, as in `20 ms`.

    Raises ValueError with the rest of a sentence that starts with the column's name.
    """
    number = cell
    written_unit = None
    if (match := re.fullmatch(r"(.*[0-9.])\s*([^\W\d]+)", cell)) and match[2].casefold() in units:
        number = match[1]
        written_unit = units[match[2].casefold()]
    cells.refuse_grouped_digits(number, points_too=decimal_commas)
    if not re.fullmatch(cells.NUMBER, number):
        raise ValueError(f"{cell[:60]!r} is not a number" if cell else "is empty")
    if unit and written_unit and unit != written_unit:
        raise ValueError(f"{cell!r} is in another unit than its column")
    if not (factor := unit or written_unit):
        raise ValueError(f"{cell} has no unit; end the column's name in one, such as _{next(iter(units))}")
    return Decimal(number.replace(",", ".")) * factor
