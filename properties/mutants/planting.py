"""Ways to plant a fault. Each lasts for one `with` block, and raises if it would change nothing."""

import importlib.util
import inspect
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType
from typing import Any, TypeAlias
from unittest import mock

from fly_core.compiler.weights import Weights
from fly_core.engines.fused import engine, jit, kernel, neurons
from oracles.case import Case

AREAS = (
    "weights",
    "compiler",
    "engines",
    "checkpoint",
    "loaders",
    "references",
    "merging",
    "body",
    "loop",
    "circuits",
    "cuda",
    "inputs",
)

Plant: TypeAlias = Callable[[], AbstractContextManager[Any]]


class NotPlantedError(RuntimeError):
    pass


@dataclass(frozen=True)
class Mutant:
    area: str
    name: str
    plant: Plant = nullcontext
    edit: Callable[[Weights, Case], None] | None = None  # of a copy of the compiled weights
    network: str = "plain"  # which network it is tried on
    harmless: bool = False
    options: dict[str, Any] | None = None  # of the case
    aimed_at: str | None = None  # a check that is tried even if another has caught the fault

    def matches(self, word: str) -> bool:
        """An area's name means that area alone."""
        return word == self.area or (word not in AREAS and word.lower() in self.name.lower())


def constant(name: str, value: Any) -> Plant:
    return partial(mock.patch, name, value)


def rewritten(name: str, old: str, new: str) -> Plant:
    """The function itself gets other code, so the fault reaches every caller, however it was imported."""

    @contextmanager
    def plant() -> Iterator[None]:
        function = resolve_name(name)
        original, function.__code__ = function.__code__, _edited(function, old, new).__code__
        try:
            yield
        finally:
            function.__code__ = original

    return plant


def in_the_kernel(old: str, new: str) -> Plant:
    """Compiles the CPU's kernel again from the edited source, outside its cache."""

    def plant() -> AbstractContextManager[Any]:
        step_vector, caller = inspect.unwrap(neurons.step_vector), inspect.unwrap(kernel.run_thread)
        names = caller.__globals__ | {"step_vector": jit.inlined(_edited(step_vector, old, new))}
        return mock.patch.object(engine, "run_thread", jit.inlined(FunctionType(caller.__code__, names)))

    return plant


def in_the_gpu_kernels(old: str, new: str) -> Plant:
    """Triton reads a kernel's source from its file, so the whole module is written and imported again."""

    @contextmanager
    def plant() -> Iterator[None]:
        from fly_core.engines.cuda import kernels, stepper

        with tempfile.TemporaryDirectory(prefix="flylock-") as folder:
            (path := Path(folder, "kernels.py")).write_text(_replaced(kernels, old, new), encoding="utf-8")
            spec: Any = importlib.util.spec_from_file_location("mutated_kernels", path)
            spec.loader.exec_module(mutated := importlib.util.module_from_spec(spec))
            with mock.patch.object(stepper, "kernels", mutated):
                yield

    return plant


def _replaced(code: Any, old: str, new: str) -> str:
    source = textwrap.dedent(inspect.getsource(code))
    if source.count(old) != 1:
        raise NotPlantedError(f"{code.__name__} has {old!r} {source.count(old)} times, not once")
    return source.replace(old, new)


def _edited(function: Any, old: str, new: str) -> Any:
    """Without its decorators."""
    source, made = _replaced(function, old, new), dict[str, Any]()
    exec(compile(source[source.index("def ") :], f"<mutated {function.__name__}>", "exec"), function.__globals__, made)
    return made[function.__name__]
