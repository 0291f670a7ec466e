"""Capture and replay as CUDA does them: operations keep their addresses and values, and no Python reruns."""

import weakref
from collections import Counter
from contextlib import contextmanager

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map_only

from imitation.counts import LAUNCHES, SYNCHRONISATIONS
from imitation.tensors import storage_of, tensors_in

aten = torch.ops.aten


class CaptureError(RuntimeError):
    pass


class Graph:
    def __init__(self, recorder):
        self.recorder, self.operations = recorder, []

    def replay(self):
        self.recorder.count(LAUNCHES)
        with torch._C.DisableTorchFunction(), torch.profiler.record_function("cudaGraphLaunch"):
            for operation in self.operations:
                operation()


class Recorder:
    def __init__(self):
        self.capture, self.counts = None, Counter()

    def count(self, what, times=1):
        """What is being captured does not run, and so does not count."""
        if not self.capture:
            self.counts[what] += times

    def wait_for_the_gpu(self, what):
        self.refuse_in_capture(what)
        self.count(SYNCHRONISATIONS)

    def new_graph(self):
        return Graph(self)

    def refuse_in_capture(self, what):
        if self.capture:
            raise CaptureError(f"{what} during capture")

    @contextmanager
    def capturing(self, graph, **options):
        self.capture = capture = Capture(graph)
        try:
            with capture:
                yield
        finally:
            self.capture = None
            capture.undo()
        if any(tensor() is not None for tensor in capture.allocated):
            raise CaptureError("a tensor from within the capture is kept, so some state was rebound")


def _same_memory(tensor):
    """Another tensor at the same address, which keeps no reference to this one."""
    if tensor.layout != torch.strided:
        parts = map(_same_memory, (tensor.crow_indices(), tensor.col_indices(), tensor.values()))
        return torch.sparse_csr_tensor(*parts, tensor.shape, check_invariants=False)
    return tensor.new_empty(0).set_(tensor.untyped_storage(), tensor.storage_offset(), tensor.shape, tensor.stride())


class Capture(TorchDispatchMode):
    """Operations must run to give their results a shape, so whatever they wrote is put back afterwards."""

    def __init__(self, graph):
        super().__init__()
        self.graph, self.allocated, self._before = graph, [], {}

    def keep(self, tensors):
        for storage in map(storage_of, tensors):
            if storage.data_ptr() not in self._before:
                self._before[storage.data_ptr()] = storage, storage.clone()

    def undo(self):
        with torch._C.DisableTorchFunction():
            for storage, contents in self._before.values():
                storage.copy_(contents)

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        _refuse_what_needs_the_host(func, args)
        with torch._C.DisableTorchFunction():
            mutates = func._schema.is_mutable
            if mutates:
                self.keep(tensors_in(args[0], kwargs.get("out")))
            result = func(*args, **kwargs)
            addresses = {storage_of(tensor).data_ptr() for tensor in tensors_in(args, kwargs)}
            fresh = [tensor for tensor in tensors_in(result) if storage_of(tensor).data_ptr() not in addresses]
            if fresh or mutates:
                self.allocated += map(weakref.ref, fresh)
                self._record(func, *tree_map_only(torch.Tensor, _same_memory, (args, kwargs, fresh)))
        return result

    def _record(self, func, args, kwargs, homes):
        def operation():
            for home, tensor in zip(homes, tensors_in(func(*args, **kwargs)), strict=False):
                home.copy_(tensor)

        self.graph.operations.append(operation)


def _refuse_what_needs_the_host(func, args):
    if torch.Tag.data_dependent_output in func.tags:
        raise CaptureError(f"a host read ({func}) during capture")
    if func.overloadpacket in (aten.index, aten.index_put, aten.index_put_):
        shaped_by_data = any(index is not None and index.dtype == torch.bool for index in args[1])
    else:
        shaped_by_data = torch.Tag.dynamic_output_shape in func.tags
    if shaped_by_data:
        raise CaptureError(f"a data-dependent shape ({func}) during capture")
    if func.overloadpacket is aten.lift_fresh:
        raise CaptureError("a copy between devices (a tensor made from Python's values) during capture")
