"""Our inner packages have everyday names. A user's own `reports.py` must neither break ours nor be hidden by it."""

import importlib.util
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[2]
EVERYDAY_NAMES = ("oracles", "properties", "references", "reports")


def guard_imports() -> None:
    """Load every later module of `flylock` inside `own_packages_first`, whoever imports it and whenever."""
    sys.meta_path.insert(0, _GuardingFinder)


@contextmanager
def own_packages_first() -> Iterator[None]:
    """Inside the block these names mean our packages. Afterwards they mean what they did before."""
    _swap.enter()
    try:
        yield
    finally:
        _swap.leave()


class _Swap:
    """Swaps the modules as the first block starts, and back as the last one ends, in whichever threads they run."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._blocks = 0
        self._taken: list[str] = []  # the names that mean a user's module outside the blocks
        self._theirs: dict[str, ModuleType] = {}
        self._ours: dict[str, ModuleType] = {}

    def enter(self) -> None:
        with self._lock:
            if not self._blocks:
                self._put_ours_in()
            self._blocks += 1

    def leave(self) -> None:
        with self._lock:
            self._blocks -= 1
            if not self._blocks:
                self._ours.update(_take_out(self._taken))
                sys.modules.update(self._theirs)

    def _put_ours_in(self) -> None:
        self._taken = [name for name in EVERYDAY_NAMES if not _is_ours(name)]
        self._theirs = _take_out(self._taken)
        sys.modules.update({name: each for name, each in self._ours.items() if name.partition(".")[0] in self._taken})
        for name in self._taken:
            spec = importlib.util.spec_from_file_location(name, ROOT / name / "__init__.py")
            assert spec is not None
            sys.modules.setdefault(name, importlib.util.module_from_spec(spec))  # each holds only a docstring


_swap = _Swap()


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
