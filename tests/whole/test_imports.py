"""No module of the six packages imports itself by way of others."""

import tomllib
from graphlib import CycleError, TopologicalSorter

import grimp
from helpers import TESTS


def find_cycle(*packages):
    """Return the modules along one import cycle, or an empty list.

    An import inside a function counts. One under `TYPE_CHECKING` does not, since it never runs.
    """
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_the_packages_have_no_import_cycle():
    settings = tomllib.loads(TESTS.with_name("pyproject.toml").read_text("utf-8"))
    cycle = find_cycle(*settings["tool"]["importlinter"]["root_packages"])
    assert not cycle, " imports ".join(cycle)


def test_a_cycle_is_found_through_a_function_but_not_through_type_checking(tmp_path, monkeypatch):
    package = tmp_path / "knotted"
    package.mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    (package / "__init__.py").touch()
    (package / "first.py").write_text("import knotted.second\n")

    (package / "second.py").write_text("def late():\n    import knotted.first\n")
    assert set(find_cycle("knotted")) == {"knotted.first", "knotted.second"}

    (package / "second.py").write_text(
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import knotted.first\n"
    )
    assert find_cycle("knotted") == []
