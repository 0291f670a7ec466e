"""The base classes of the records, and their conversion to and from JSON's values.

Records are dataclasses, not `msgspec.Struct`s, because mypy checks the fields that `dataclasses.replace` is given.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, ClassVar, Self, TypeAlias, dataclass_transform

import msgspec

Number: TypeAlias = int | float  # a whole number that is read back stays one

_OPTIONAL = "optional"
_SAVED = "_saved"


def optional() -> Any:
    """Declare a field that is None by default, and that is left out of the file while it is None."""
    return field(default=None, metadata={_OPTIONAL: True})


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
class Entry:
    """A part of a run's record. Each subclass is a frozen dataclass whose fields are given by name."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(cls, frozen=True, kw_only=True, eq=not issubclass(cls, Mapping))

    @classmethod
    def read(cls, saved: Mapping[str, Any], *, strict: bool = False) -> Self:
        """Decode JSON's values, and keep them, so that keys which this version does not know are not lost.

        Unless it is `strict`, a number may be text, as NaN and infinity are in a file.
        Raises ValueError, which names the place.
        """
        saved = plain(saved)
        try:
            entry = msgspec.convert(saved, cls, strict=strict)
        except msgspec.ValidationError as error:
            raise ValueError(str(error)) from None
        object.__setattr__(entry, _SAVED, saved)
        return entry


class Keyed(Entry, Mapping[str, Any]):
    """An entry that users can also index by key. That gives dicts and lists, as the file holds them."""

    def __getitem__(self, key: str) -> Any:
        return plain(_written(self)[key])

    def __iter__(self) -> Iterator[str]:
        return iter(_written(self))

    def __len__(self) -> int:
        return len(_written(self))

    def __or__(self, other: Mapping[str, Any]) -> dict[str, Any]:
        return {**self, **other}


class Figures(Keyed):
    """What a check measured. A check declares its own subclass, in its own file unless the page has a table of it."""

    traceback: str | None = optional()  # of an error that stopped the check


class SpikeFigures(Figures):
    """The figures of a check that vouches for one run's spikes."""

    spikes_sha256: str | None = optional()  # of a pass


def plain(value: Any) -> Any:
    """Return a copy in which every record is a dict."""
    if is_dataclass(value):
        value = _written(value)
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return float(value) if isinstance(value, float) else value  # msgspec refuses NumPy's subclass


def _written(record: Any) -> dict[str, Any]:
    """Return the keys and values that a file has for a record."""
    if hasattr(record, _SAVED):
        return getattr(record, _SAVED)
    written = {}
    for each in fields(record):
        value = getattr(record, each.name)
        is_absent = value is msgspec.UNSET or (value is None and _OPTIONAL in each.metadata)
        if not is_absent:
            written[each.name] = value
    return written
