"""CPU tensors that behave as if they were on a GPU: they mix with no others, and reach NumPy only as copies."""

import re

import torch
from torch.overrides import TorchFunctionMode

from imitation.counts import LAUNCHES, SYNCHRONISATIONS

GPU = torch.device("cuda", 0)
BETWEEN_DEVICES = {"copy_", "__set__", "_has_compatible_shallow_copy_type"}
HOST_READS = {"tolist", "item", "__bool__", "__int__", "__float__", "__index__"}
UPLOADS = {"tensor", "as_tensor", "asarray"}
IN_PLACE = re.compile(r"[a-z0-9_]*[a-z0-9]_|__setitem__|__i(add|sub|mul|truediv|and|or)__")


def tensors_in(*things):
    found = []
    for thing in things:
        if isinstance(thing, torch.Tensor):
            found.append(thing)
        elif isinstance(thing, tuple | list | dict) and thing:
            found += tensors_in(*(thing.values() if isinstance(thing, dict) else thing))
    return found


def storage_of(tensor):
    return (tensor if tensor.layout == torch.strided else tensor.values()).untyped_storage()


def on_gpu(tensor):
    return getattr(storage_of(tensor), "on_gpu", False)


def _placed(result):
    for tensor in tensors_in(result):
        storage_of(tensor).on_gpu = True
    return result


def _like_cuda(name, args):
    """Where CUDA's kernels are known to round otherwise than the CPU's, or may."""
    if name == "sigmoid" and args[0].dtype == torch.float32:
        exact = args[0].sigmoid()
        value = exact.detach()  # PyTorch 2.11 has no derivative of nextafter
        last_bit = value.nextafter(torch.ones_like(value)) - value
        return exact.where(value == 0, exact + last_bit)
    if name in ("div", "__truediv__") and isinstance(args[1], int | float):
        return args[0] * (1 / torch.full((), args[1], dtype=args[0].dtype))
    return None


def _shaped_by_data(name, args):
    """The host waits for the size of such a result."""
    if name == "__getitem__":
        return any(index.dtype == torch.bool for index in tensors_in(args[1]))
    return name in ("nonzero", "unique", "masked_select")


class SeparateMemory(TorchFunctionMode):
    def __init__(self, recorder):
        super().__init__()
        self._recorder = recorder

    def __torch_function__(self, func, types, args=(), kwargs=None):
        name, kwargs = func.__name__, dict(kwargs or {})
        if name == "__get__" and func.__self__.__name__ == "grad" and on_gpu(args[0]):
            return _placed(func(*args))  # the backward pass runs outside this mode
        if name == "__get__":
            answers = {"device": GPU, "is_cuda": True, "is_cpu": False}
            return (
                answers[func.__self__.__name__]
                if func.__self__.__name__ in answers and on_gpu(args[0])
                else func(*args)
            )
        inputs = tensors_in(args, kwargs)
        remote = any(map(on_gpu, inputs))
        if remote and name in ("numpy", "__array__"):
            raise TypeError("can't convert a cuda:0 tensor to numpy")
        if remote and name in HOST_READS:
            self._recorder.wait_for_the_gpu(f"a host read ({name})")
        if remote and _shaped_by_data(name, args):
            self._recorder.count(SYNCHRONISATIONS)
        if remote and name == "cpu":
            self._recorder.refuse_in_capture("a host read (cpu)")  # `_moved` counts it
        if name in ("to", "cpu", "cuda"):
            return self._moved(args[0], *((args[1:], kwargs) if name == "to" else ((name,), {})))

        if remote and any(tensor.dim() and not on_gpu(tensor) for tensor in inputs):
            indices = tensors_in(args[1]) if name in ("__getitem__", "__setitem__") and on_gpu(args[0]) else []
            if not (name in BETWEEN_DEVICES or indices):
                raise RuntimeError(f"{name} got tensors on two devices")
            self._recorder.wait_for_the_gpu(f"a copy between devices ({name})")
        if kwargs.get("device") is not None:
            remote = torch.device(kwargs["device"]).type == "cuda"
            if remote:
                kwargs["device"] = "cpu"
        if not remote:
            return func(*args, **kwargs)
        if name in BETWEEN_DEVICES:
            self._count_launch(name, None)
            return func(*args, **kwargs)
        if name in UPLOADS and not inputs:
            self._recorder.count(SYNCHRONISATIONS)
        rounded_otherwise = _like_cuda(name, args)
        result = func(*args, **kwargs) if rounded_otherwise is None else rounded_otherwise
        self._count_launch(name, result)
        return _placed(result)

    def _count_launch(self, name, result):
        """An operation counts as one launch if it writes a tensor. A view writes none."""
        if IN_PLACE.fullmatch(name) or not all(map(on_gpu, tensors_in(result))):
            self._recorder.count(LAUNCHES)
            if torch.autograd._profiler_enabled():
                with torch.profiler.record_function("cudaLaunchKernel"):
                    pass

    def _moved(self, tensor, args, kwargs):
        copy, other = kwargs.pop("copy", False), args[0] if args and isinstance(args[0], torch.Tensor) else None
        device, dtype, _, memory_format = torch._C._nn._parse_to(*args, **kwargs)
        remote = on_gpu(other) if other is not None else device.type == "cuda" if device else on_gpu(tensor)
        crossing = remote != on_gpu(tensor)
        if crossing:
            self._recorder.wait_for_the_gpu("a copy between devices (to)")
        result = tensor.to(dtype or tensor.dtype, copy=copy or crossing, memory_format=memory_format)
        if crossing or remote:
            self._count_launch("to", result)
        return _placed(result) if remote else result
