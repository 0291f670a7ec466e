"""JSON files with a format and a version, read into typed records."""

import json
import math
import types
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from fly_core.inputs.tables import check_file
from fly_core.support.errors import InputError

Record = TypeVar("Record")
_NAMES = {float: "a number", int: "a whole number", str: "text in quotes", bool: "true or false"}
_fields_of = cache(get_type_hints)


def read_document(path: Path, form: str, version: int, kind: type[Record], most_bytes: int) -> Record:
    check_file(path)
    if path.stat().st_size > most_bytes:
        raise InputError(f"{path}: is larger than the limit of {most_bytes // 2**20:,} MB for a {form} file")
    return decode_document(path.read_bytes(), path, form, version, kind)


def decode_document(content: bytes, path: Path, form: str, version: int, kind: type[Record]) -> Record:
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
        if not isinstance(document, dict) or document.pop("format", None) != form:
            raise ValueError(f"its format is not {form}")
        if (found := _typed(document.pop("version", None), int, "version")) > version:
            raise ValueError(f"its format version {found} needs a newer flylock")
        record: Record = _typed(document, kind, "")
    except (ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: cannot be used: {error}") from error
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"it has {key!r} twice in one place")
        found[key] = value
    return found


def _typed(value: Any, kind: Any, where: str) -> Any:
    outer, inner = get_origin(kind), get_args(kind)
    if outer is types.UnionType:
        return None if value is None else _typed(value, inner[0], where)
    if kind in _NAMES:
        if type(value) not in ((int, float) if kind is float else (kind,)) or (
            kind is float and not math.isfinite(value)
        ):
            raise ValueError(f"{where} must be {_NAMES[kind]}, not {json.dumps(value)[:40]}")
        return kind(value)
    if outer in (list, tuple):
        if not isinstance(value, list) or (outer is tuple and len(value) != len(inner)):
            raise ValueError(f"{where} must be a list" + f" of {len(inner)}" * (outer is tuple))
        return outer(_typed(each, inner[index % len(inner)], f"{where}[{index}]") for index, each in enumerate(value))
    if not isinstance(value, dict):
        raise ValueError(f"{where} must be an object")
    fields = dict.fromkeys(value, inner[1]) if outer is dict else _fields_of(kind)
    if odd := sorted(value.keys() ^ fields.keys()):
        raise ValueError(f"{where or 'it'} {'has the unknown key' if odd[0] in value else 'lacks'} {odd[0]!r}")
    entries = {key: _typed(value[key], each, f"{where}.{key}".lstrip(".")) for key, each in fields.items()}
    return entries if outer is dict else kind(**entries)
