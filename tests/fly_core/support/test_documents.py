"""The one reader of stored documents: what it upgrades, and what it refuses in which words."""

import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec
import pytest
from helpers import run_python

from fly_core.support.documents import Format, convert
from fly_core.support.errors import InputError


@dataclass(frozen=True)
class Shelf:
    sizes: dict[str, list[tuple[int, float]]]
    label: str | None = None


@dataclass(frozen=True)
class Cupboard:
    shelves: dict[str, Shelf]
    doors: int


UPGRADES = {1: lambda old: old | {"doors": 1}, 3: lambda old: old | {"doors": 2 * old["doors"]}}
FORMAT = Format("flylock.cupboard", 4, UPGRADES)
CUPBOARD = Cupboard({name: Shelf({"a": [(1, 0.5)], "b": [(2, 1.5), (3, 2.5)]}) for name in ("top", "low", "last")}, 2)
TEXT = json.dumps(FORMAT.headed(asdict(CUPBOARD)))


def read(text, form=FORMAT):
    Path("cupboard.json").write_text(text)
    return form.read(Path("cupboard.json"), Cupboard)


def test_a_document_reads_as_it_was_written():
    assert TEXT.startswith('{"format": "flylock.cupboard", "version": 4, ')
    assert read(TEXT) == CUPBOARD


@pytest.mark.parametrize(("version", "fields", "doors"), [(1, {}, 2), (2, {"doors": 3}, 6), (3, {"doors": 4}, 8)])
def test_an_older_version_goes_through_each_later_upgrade_in_order(version, fields, doors):
    assert read(json.dumps({"format": FORMAT.name, "version": version, "shelves": {}} | fields)) == Cupboard({}, doors)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (TEXT, "[1]", "it is not a JSON object"),
        (TEXT, "{", "line 1 column 2"),
        pytest.param(TEXT, "[" * 100_000, "recursion", id="deep"),
        ("cupboard", "table", "its format is not flylock.cupboard"),
        ('"version": 4', '"version": 5', "its format version 5 needs a newer flylock"),
        ('"version": 4', '"version": "4"', 'version must be a whole number from 1 up, not "4"'),
        ('"version": 4', '"version": true', "version must be a whole number from 1 up, not true"),
        ('"version": 4', '"version": 0', "version must be a whole number from 1 up, not 0"),
        ('"doors": 2', '"doors": 2, "doors": 2', "it has 'doors' twice in one place"),
        ('"doors": 2', '"doors": 2, "knobs": 2', "it has the unknown key 'knobs'"),
        (', "doors": 2', "", "it lacks 'doors'"),
        ('"doors": 2', '"doors": 2.0', "doors must be a whole number, not 2.0"),
        ('"doors": 2', '"doors": true', "doors must be a whole number, not true"),
    ],
)
def test_a_wrong_document_is_refused_with_its_file_and_cause(old, new, words):
    with pytest.raises(InputError, match=rf"^cupboard\.json: cannot be used: .*{re.escape(words)}"):
        read(TEXT.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("2.5", '"2.5"', 'shelves.low.sizes.b[1][1] must be a number, not "2.5"'),
        ("2.5", "NaN", "shelves.low.sizes.b[1][1] must be a number, not NaN"),
        ("2.5", "-1e999", "shelves.low.sizes.b[1][1] must be a number, not -Infinity"),
        pytest.param("2.5", "9" * 400, "shelves.low.sizes.b[1][1] is malformed", id="huge"),
        ("2.5", "2.5, 1", "shelves.low.sizes.b[1] is malformed (Expected `array` of length 2"),
        ("null", "1", "shelves.low.label must be text in quotes or null, not 1"),
        ('"label"', '"lable"', "shelves.low has the unknown key 'lable'"),
        (', "label": null', "", "shelves.low lacks 'label'"),
        ('"sizes"', '"size"', "shelves.low lacks 'sizes'"),
    ],
)
def test_the_first_fault_is_named_by_its_place(old, new, words):
    before, key, after = TEXT.partition('"low"')
    with pytest.raises(InputError, match=re.escape(words)):
        read(before + key + after.replace(old, new))


def test_a_struct_may_leave_out_its_defaults_and_has_no_other_key():
    class Drawer(msgspec.Struct):
        depth: float = 1.0

    assert convert({}, Drawer) == Drawer(1.0)
    with pytest.raises(ValueError, match="it has the unknown key 'width'"):
        convert({"width": 1}, Drawer)


def test_a_missing_or_oversized_file_is_refused():
    with pytest.raises(InputError, match=r"absent\.json: no such file"):
        FORMAT.read(Path("absent.json"), Cupboard)
    with pytest.raises(InputError, match=r"larger than the limit of 1 MB for a flylock\.cupboard file"):
        read(TEXT.ljust(2**20 + 1), replace(FORMAT, most_bytes=2**20))


def test_it_imports_no_large_library():
    large = "{'numpy', 'pandas', 'pyarrow'}"
    assert (
        run_python("-c", f"import sys, fly_core.support.documents; print({large} & {{*sys.modules}})").stdout
        == "set()\n"
    )
