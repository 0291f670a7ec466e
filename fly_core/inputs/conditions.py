"""Which neurons an experiment excites, and which it silences: as a user names them, and in a connectome."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import FLYWIRE_TASTES, TARGET_TYPES, Targets
from fly_core.errors import InputError
from fly_core.inputs import cells
from fly_core.inputs.id_files import read_id_file
from fly_core.inputs.kicks import STEPS_PER_SECOND, Kicks, draw_kicks

DEFAULT_HZ = 150.0
RATE_COLUMNS = ("rate", "rate_hz", "hz", "r_poi", "frequency")
FILE, HERE = "file:", Path()

Target: TypeAlias = str | int | Path
Named: TypeAlias = Target | Iterable[Target]
Rated: TypeAlias = Named | Mapping[Any, float]


@dataclass(frozen=True)
class Cast:
    """Neurons by ascending index."""

    excited: np.ndarray
    rates_hz: np.ndarray
    silenced: np.ndarray

    def kicks(self, ids: np.ndarray, steps: int, seed: int, trial: int) -> Kicks:
        return draw_kicks(ids[self.excited], self.rates_hz, steps, seed=seed, trial=trial)


UNTOUCHED = Cast(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))


@dataclass(frozen=True)
class Condition:
    """Each target is one that a stimulus could name, or `file:PATH`."""

    excite: tuple[tuple[str, float], ...] = ()  # with its rate in Hz
    silence: tuple[str, ...] = ()

    @classmethod
    def of(cls, excite: Rated = (), silence: Named = (), folder: Path = HERE) -> "Condition":
        """From `TARGET[@HZ]`, IDs and paths: one, several, or for `excite` a mapping to rates."""
        lists = list(map(_listed, excite)) if isinstance(excite, Mapping) else [_listed(excite)]
        if not (lists and all(lists)) and not isinstance(excite, tuple):
            raise InputError("there is no neuron to excite in this list; leave `excite` out to excite none")
        if isinstance(excite, tuple) and [*map(type, excite)] in ([str, int], [str, float]):
            raise InputError(f"{excite!r} could be a target with a rate or with an ID; use a mapping, or a list")
        if isinstance(excite, Mapping):
            written = [(each, rate) for named, rate in zip(lists, excite.values(), strict=True) for each in named]
        else:
            written = [_with_rate(each) for each in lists[0]]
        rated = tuple((_target(each, folder), _rate(rate, each)) for each, rate in written)
        return cls(rated, tuple(_target(each, folder) for each in _listed(silence)))

    def __bool__(self) -> bool:
        return bool(self.excite or self.silence)

    @property
    def excite_words(self) -> list[str]:
        return [f"{target}@{rate!r}".removesuffix(".0") for target, rate in self.excite]

    @property
    def files(self) -> list[str]:
        targets = (*(target for target, _ in self.excite), *self.silence)
        return list(dict.fromkeys(each.removeprefix(FILE) for each in targets if each.startswith(FILE)))

    def cast(self, connectome: Connectome, lookup: Targets | None = None) -> Cast:
        if not self:
            return UNTOUCHED
        lookup, rates = lookup or Targets(connectome), np.full(len(connectome), np.nan)
        for target, rate in self.excite:
            neurons = members(target, connectome, lookup, RATE_COLUMNS)
            if (both := neurons[(rates[neurons] != rate) & ~np.isnan(rates[neurons])]).size:
                other = f"{rates[both[0]]:g} Hz by an earlier target"
                raise InputError(
                    f"neuron {connectome.ids[both[0]]} is excited at {rate:g} Hz by {target}, and at {other}"
                )
            rates[neurons] = rate
        excited = np.flatnonzero(~np.isnan(rates))
        silenced = [UNTOUCHED.silenced, *(members(target, connectome, lookup) for target in self.silence)]
        return Cast(excited, rates[excited], np.unique(np.concatenate(silenced)))


def members(target: str, connectome: Connectome, lookup: Targets, refused: tuple[str, ...] = ()) -> np.ndarray:
    if target.startswith(FILE):
        return read_id_file(Path(target.removeprefix(FILE)), connectome.ids, refused)
    try:
        return lookup.members(lookup.name(target))
    except ValueError as error:
        raise InputError(f"{error}{', or a file of IDs' * str(error).startswith('unknown')}") from None


def _listed(targets: Any) -> list[Any]:
    if getattr(targets, "ndim", 1) > 1:
        raise InputError("targets cannot be a whole table; give its column of IDs")
    return list(targets) if isinstance(targets, Iterable) and not isinstance(targets, str | bytes) else [targets]


def _with_rate(written: Any) -> tuple[Any, Any]:
    target, at, rate = written.rpartition("@") if isinstance(written, str) else ("", "", "")
    if not at or re.search(r"[/\\]|\.[a-zA-Z]{3,}$", rate):  # then it is a part of a path
        return written, DEFAULT_HZ
    return target, rate


def _rate(written: Any, target: object) -> float:
    rate = written
    if isinstance(written, str) and "," in written:
        raise InputError(f"the rate of {target}: {written!r} is ambiguous; give one rate, with a decimal point")
    if isinstance(written, str) and re.fullmatch(cells.NUMBER, text := re.sub(r"(?i)\s*hz$", "", written.strip())):
        rate = float(text)
    if not (isinstance(rate, Real) and 0 <= float(rate) <= STEPS_PER_SECOND):
        raise InputError(f"the rate of {target} must be a number of Hz from 0 to {STEPS_PER_SECOND:,}, not {written!r}")
    return abs(float(rate))


def _target(written: Any, folder: Path) -> str:
    """A name wins over a file of that name."""
    if isinstance(written, Path):
        return f"{FILE}{folder / written.expanduser()}"
    if isinstance(written, Integral) and not isinstance(written, bool):
        return f"id:{written}"
    if not isinstance(written, str):
        raise InputError(f"a target is a name, a whole ID or a path, not {written!r}")
    text = written.strip()
    kind, colon, value = (part.strip() for part in text.partition(":"))
    if re.fullmatch(cells.NUMBER, text) and "," not in text:
        return f"id:{text}"
    if colon and kind.lower() == "file":
        return _target(Path(value), folder)
    if (colon and kind.lower() in ("id", "type")) or text.lower() in (*TARGET_TYPES, *FLYWIRE_TASTES):
        return text
    is_path = re.search(r"[./\\]", text) or os.path.isfile(folder / text)  # noqa: PTH113  (it takes any name)
    return _target(Path(text), folder) if is_path else text
