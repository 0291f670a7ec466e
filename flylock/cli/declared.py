"""Reads what a command declares without importing its module, whose libraries would make `--help` take seconds."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from flylock import commands
from flylock.options.declaring import Declaration, declarations
from flylock.package.siblings import own_packages_first


@dataclass(frozen=True)
class Declared:
    function: str  # its name in the Python API
    summary: str  # the first paragraph of its docstring
    options: list[Declaration]


@cache
def declared_in(module: str) -> Declared:
    """Run only those top-level statements of a command's module that its class `Options` needs."""
    path = Path(commands.__file__).with_name(f"{module}.py")
    statements = ast.parse(path.read_bytes()).body
    namespace: dict[str, Any] = {"__name__": commands.__name__}
    with own_packages_first():
        exec(compile(ast.Module(_needed_for("Options", statements), []), path, "exec"), namespace)
    function = next(each for each in statements if isinstance(each, ast.FunctionDef) and _is_a_command(each))
    summary = " ".join(str(ast.get_docstring(function)).split("\n\n")[0].split())
    return Declared(function.name, summary, declarations(namespace["Options"]))


def _is_a_command(function: ast.FunctionDef) -> bool:
    return "command(Options)" in map(ast.unparse, function.decorator_list)


def _needed_for(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """Return the statement that defines a name, and those that define the names it uses, in their order."""
    wanted = {name}
    needed = []
    for statement in reversed(statements):
        if wanted & _defined_by(statement):
            needed.append(statement)
            wanted |= _names_in(statement, ast.Load)
    return needed[::-1]


def _defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        return {statement.name}
    return _names_in(statement, ast.Store)


def _names_in(statement: ast.stmt, use: type) -> set[str]:
    return {each.id for each in ast.walk(statement) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}
