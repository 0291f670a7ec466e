"""The public API's names, each imported when it is first used. Importing them all takes seconds."""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

from flylock.package.siblings import own_packages_first


def modules_by_name(init_file: str) -> dict[str, str]:
    """Return the module of each name in the file's `if TYPE_CHECKING` block, so that the names are listed once."""
    statements = ast.parse(Path(init_file).read_bytes()).body
    block = next(each for each in statements if isinstance(each, ast.If))
    imports = [each for each in block.body if isinstance(each, ast.ImportFrom)]
    return {alias.name: str(each.module) for each in imports for alias in each.names}


def load(module: str, name: str) -> Any:
    with own_packages_first():
        return getattr(import_module(module), name)
