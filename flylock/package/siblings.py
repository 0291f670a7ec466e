"""Our inner packages have everyday names. A user's own `reports.py` must neither break ours nor be hidden by it."""

import importlib.util
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]
EVERYDAY_NAMES = ("oracles", "properties", "references", "reports")
_set_aside: dict[str, ModuleType] = {}  # ours, while the names mean the user's


def guard_imports() -> None:
    """Load every later module of `flylock` inside `own_packages_first`, whoever imports it and whenever."""
    sys.meta_path.insert(0, _GuardingFinder)


@contextmanager
def own_packages_first() -> Iterator[None]:
    """Inside the block these names mean our packages. Afterwards they mean what they did before."""
    taken = [name for name in EVERYDAY_NAMES if not _is_ours(name)]
    if not taken:
        yield
        return
    theirs = _take_out(taken)
    try:
        sys.modules.update({name: module for name, module in _set_aside.items() if name.partition(".")[0] in taken})
        for name in taken:
            spec = importlib.util.spec_from_file_location(name, ROOT / name / "__init__.py")
            assert spec is not None
            sys.modules.setdefault(name, importlib.util.module_from_spec(spec))  # each holds only a docstring
        yield
    finally:
        _set_aside.update(_take_out(taken))
        sys.modules.update(theirs)


class _GuardingFinder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith("flylock.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _GuardingLoader(name, spec.loader.path)
        return spec


class _GuardingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        with own_packages_first():
            super().exec_module(module)


def _take_out(packages: list[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in packages}


def _is_ours(name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else importlib.util.find_spec(name)
    return bool(spec and spec.origin and Path(spec.origin).resolve() == ROOT / name / "__init__.py")
