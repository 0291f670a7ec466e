"""Keeps a model's tensors in their dtypes through `to`, `half` and every other cast, which would round them."""

import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import torch
from torch import nn

from fly_core.support.errors import InputError


def keep_dtypes(model: nn.Module) -> None:
    """Make a cast of the model, of a part of it or of a module around it change only the tensors' device."""
    for module in model.modules():
        keep_own_dtypes(module)


def keep_own_dtypes(module: nn.Module) -> None:
    vars(module)["_apply"] = _DeviceOnly(module)


class _DeviceOnly:
    """Stands in for one module's `_apply`, which every cast goes through, so that the layers keep their stock classes.

    Its reference is weak, since a cycle would hold a dropped model's memory until the next garbage collection.
    """

    def __init__(self, module: nn.Module) -> None:
        self._module = weakref.ref(module)

    def __reduce__(self) -> tuple[Any, ...]:
        return _DeviceOnly, (self._module(),)

    def __call__(self, convert: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> Any:
        def move(tensor: torch.Tensor) -> torch.Tensor:
            converted = convert(tensor)
            return converted if converted.dtype == tensor.dtype else tensor.to(converted.device)

        module: Any = self._module()
        return type(module)._apply(module, move, recurse)


def refuse_narrow(state: Mapping[str, torch.Tensor], names: Iterable[str]) -> None:
    """Refuse a state dict in which one of these tensors has fewer than 32 bits, since loading would hide that."""
    for name in names:
        if name in state and state[name].element_size() < 4:
            raise InputError(f"{name} is {state[name].dtype} in this state dict; the fly is exact only in float32")
