"""The real kernels in Triton's interpreter, with programs in a random order and every address checked."""

from dataclasses import replace

import numpy as np
import torch
import triton
from torch.utils._python_dispatch import _disable_current_modes
from triton.language import core
from triton.runtime import interpreter

from fly_core.engines.cuda import kernels
from imitation.counts import LAUNCHES
from imitation.tensors import on_gpu, tensors_in

# Where the pointers and the mask are among each access's arguments.
ACCESSES = {"create_masked_load": (0, 1), "create_masked_store": (0, 2), "create_atomic_rmw": (1, 3)}


class Launcher:
    def __init__(self, monkeypatch, recorder):
        self._recorder, self._random, builder = recorder, np.random.default_rng(0), interpreter.interpreter_builder
        self._spans, self._order, set_index = None, None, builder.set_grid_idx
        monkeypatch.setattr(builder, "set_grid_idx", lambda *index: set_index(*next(self._order)))
        for name, places in ACCESSES.items():
            monkeypatch.setattr(builder, name, self._checked(getattr(builder, name), *places))

    def _checked(self, access, pointers, mask):
        def checked(*args):
            addresses, used = np.broadcast_arrays(args[pointers].data, args[mask].data)
            if used.any():
                low, high = addresses[used].min(), addresses[used].max()
                assert any(start <= low and high < end for start, end in self._spans), "an access is out of bounds"
            return access(*args)

        return checked

    def launch(self, kernel, grid, args):
        def run():
            self._spans = [(each.data_ptr(), each.data_ptr() + each.nbytes) for each in tensors_in(args)]
            self._order = iter(self._random.permutation(list(np.ndindex(*grid, *[1] * (3 - len(grid))))).tolist())
            kernel[grid](*args)

        with torch._C.DisableTorchFunction(), _disable_current_modes():
            assert all(on_gpu(tensor) and tensor.is_contiguous() for tensor in tensors_in(args))
            if capture := self._recorder.capture:
                capture.graph.operations.append(run)
                return
            self._recorder.count(LAUNCHES)
            with torch.profiler.record_function("cuLaunchKernelEx"):
                run()


class Kernel:
    def __init__(self, function, launcher):
        self._interpreted, self._launcher = interpreter.InterpretedFunction(function), launcher

    def __getitem__(self, grid):
        return lambda *args, **options: self._launcher.launch(self._interpreted, grid, args)

    def __call__(self, *args):
        return self._interpreted.rewrite()(*args)


def _mend_scalar_indices(monkeypatch):
    """Triton 3.6's interpreter calls int() on an array of one value, which NumPy refuses from 2.4 on."""
    patch_tensor = interpreter._patch_lang_tensor

    def mended(tensor, scope):
        patch_tensor(tensor, scope)
        tensor.__index__ = lambda self: int(self.handle.data.item())  # `scope` takes it away again

    monkeypatch.setattr(interpreter, "_patch_lang_tensor", mended)


def _spare_repeated_work(monkeypatch):
    """The interpreter makes its types anew for each operation, and works out overflows that it never reports."""
    builder = interpreter.interpreter_builder
    assert not builder.options.debug
    monkeypatch.setattr(builder, "options", replace(builder.options, sanitize_overflow=False))
    monkeypatch.setattr(interpreter, "_get_np_dtype", _by_name(interpreter._get_np_dtype))
    monkeypatch.setattr(core.tensor, "__init__", _with_kept_shapes(core.tensor.__init__))


def _by_name(function):
    results = {}

    def remembered(type_):
        if type_.name not in results:
            results[type_.name] = function(type_)
        return results[type_.name]

    return remembered


def _with_kept_shapes(initialize):
    """All of a tensor's attributes but its handle follow from its type."""

    @_by_name
    def attributes(type_):
        initialize(example := object.__new__(core.tensor), None, type_)
        return vars(example)

    def quickly(tensor, handle, type):
        vars(tensor).update(attributes(type), handle=handle, type=type, dtype=type.scalar)

    return quickly


def interpret_kernels(monkeypatch, recorder):
    launcher = Launcher(monkeypatch, recorder)
    _mend_scalar_indices(monkeypatch)
    _spare_repeated_work(monkeypatch)

    def jit(function=None, **options):
        return Kernel(function, launcher) if function else jit

    monkeypatch.setattr(triton, "jit", jit)  # for kernels that a mutant writes
    for name, kernel in list(vars(kernels).items()):
        if isinstance(kernel, triton.JITFunction):
            monkeypatch.setattr(kernels, name, Kernel(kernel.fn, launcher))
