"""The ways in which a caller names neurons. `Perturbation.of` reads them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

DEFAULT_HZ = 150.0

Target: TypeAlias = str | int | Path
Named: TypeAlias = Target | Iterable[Target]
Rated: TypeAlias = Named | Mapping[Any, float]
