"""A pandas Series of neurons, which is either a column of targets or a mapping from targets to rates."""

import re
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any

from fly_core.inputs import cells, quantities
from fly_core.inputs.kicks import STEPS_PER_SECOND
from fly_core.support.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

NEURON_WORDS = re.compile(
    r"(?<!per )(?<!by )\b(?:(?:root|body)?ids?|neurons?|cells?|body|bodies|root|pre|post|targets?|nodes?)$"
)
EITHER_FORM = "give series.tolist() for IDs, or series.to_dict() for rates in Hz by ID"


def is_series(value: object) -> bool:
    """Whether the value is a pandas Series. It is told by its shape, since pandas is slow to import."""
    return getattr(value, "ndim", None) == 1 and hasattr(value, "index") and hasattr(value, "items")


def holds_rates(series: "pd.Series") -> bool:
    """Whether its values are rates, and its index the targets. Raises if it could be either.

    A DataFrame's column keeps its name when it is filtered, so one of IDs is not mistaken for `Series({id: hz})`.
    """
    name = _name_of(series)
    values = series.tolist()
    by_position = series.index.name is None and series.index.tolist() == list(range(len(values)))
    if quantities.means_a_rate(name):
        if by_position or not quantities.is_plain_rate(name):
            raise InputError(f"the Series {name!r} may hold rates; name it rate_hz, and index it by ID")
        return True
    if by_position or not all(map(_could_be_a_rate, values)) or NEURON_WORDS.search(quantities.words_of(name)):
        return False
    if series.name is not None or any(isinstance(value, str) for value in values):
        raise InputError(f"the Series {name!r} could hold IDs or rates; {EITHER_FORM}")
    return True


def _could_be_a_rate(value: object) -> bool:
    if isinstance(value, str) and re.fullmatch(cells.NUMBER, value.strip()):
        value = float(value.replace(",", "."))
    return isinstance(value, Real) and not float(value) > STEPS_PER_SECOND


def rated_targets(series: "pd.Series") -> list[tuple[Any, Any]]:
    """Return each target of a Series of rates, with its rate in Hz."""
    if series.index.nlevels > 1:
        raise InputError("a Series of rates must be indexed by ID alone")
    unit = quantities.rate_unit(_name_of(series)) or 1
    rates = [float(Decimal(str(rate)) * unit) if type(rate) in (int, float) else rate for rate in series.tolist()]
    if unit != 1 and any(isinstance(rate, str) for rate in rates):
        raise InputError(f"the Series {series.name!r} holds text; give its rates as numbers")
    return list(zip(series.index.tolist(), rates, strict=True))


def _name_of(series: "pd.Series") -> str:
    return "" if series.name is None else str(series.name)
