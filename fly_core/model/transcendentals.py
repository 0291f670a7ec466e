"""The few values of exp and rsqrt that the construction relies on, and devices that round them otherwise.

A GPU's fp32 exp may be two units in the last place off, which would change a leak rate. Such a function is then
worked out in float64 and rounded once, which gives the value that the model is defined by.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from fly_core.compiler import leaks
from fly_core.compiler.scales import NORM_EPS, ON
from fly_core.support.errors import InexactDeviceError

Function = Callable[[torch.Tensor], torch.Tensor]
LANES_AND_TAIL = 67

WIDE: dict[str, Function] = {
    "sigmoid": lambda x: 1 / (1 + (-x).double().exp().float()),
    "silu": lambda x: x / (1 + (-x).double().exp().float()),
    "rsqrt": lambda x: (1 / x.double().sqrt()).float(),
}


class Widening(TorchFunctionMode):
    """Evaluates the named functions through float64. Like autocast, it leaves the layers' code as it is."""

    def __init__(self, names: Collection[str]) -> None:
        super().__init__()
        self._names = names

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = getattr(func, "__name__", "")
        return WIDE[name](args[0]) if name in self._names else func(*args, **kwargs or {})


def check_device(device: torch.device, leak_logits: Iterable[float]) -> frozenset[str]:
    """The functions that must be widened on this device. Raises if that would not be enough."""
    probes: list[tuple[Function, float, float]] = [
        *((torch.sigmoid, logit, float(leaks.rate(logit))) for logit in leak_logits),
        *((functional.silu, x, x / 2) for x in (2.0**-25, -(2.0**-25), 3 * 2.0**-90, 0)),
        *((functional.silu, x, max(x, 0)) for x in (ON, 5 * ON, -ON)),
        *((torch.sigmoid, x, float(x > 0)) for x in (ON, -ON)),
        *((functional.softplus, x, max(x, 0)) for x in (ON, -ON)),
        *((torch.exp, x, float(x == 0)) for x in (0, -ON)),
        *((torch.rsqrt, x, x**-0.5) for x in (NORM_EPS, ON**2, 2.0**100)),
    ]

    def values(function: Function, x: float) -> list[float]:
        return sorted(set(function(torch.full((LANES_AND_TAIL,), x, dtype=torch.float32, device=device)).tolist()))

    widened = frozenset(function.__name__ for function, x, expected in probes if values(function, x) != [expected])
    for function, x, expected in probes:
        name = function.__name__
        if name in widened and (found := values(WIDE.get(name, function), x)) != [expected]:
            raise InexactDeviceError(f"on {device}, {name}({x!r}) gives {found}, not {expected!r}")
    return widened
