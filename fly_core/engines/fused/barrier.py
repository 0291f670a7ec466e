"""A barrier for compiled threads. They meet thousands of times a second, too often to sleep."""

import sys
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fly_core.engines.fused.jit import inlined
from fly_core.engines.fused.vectors import Typed

ARRIVALS, ABANDONED = 0, 1
SPINS_BEFORE_YIELDING = 2000

_yield_processor = types.ExternalFunction("SwitchToThread" if sys.platform == "win32" else "sched_yield", types.int32())


@intrinsic
def _arrive(_: Any, barrier: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(barrier)(context, builder, arguments[0]).data
        builder.atomic_rmw("add", data, ir.IntType(64)(1), "seq_cst")

    return types.void(barrier), emit


@intrinsic
def _peek(_: Any, barrier: Any, index: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(barrier)(context, builder, arguments[0]).data
        return builder.load_atomic(builder.gep(data, [arguments[1]]), "acquire", 8)

    return types.int64(barrier, types.intp), emit


def new_barrier() -> np.ndarray:
    return np.zeros(2, np.int64)


@inlined
def meet(barrier: np.ndarray, arrivals: int) -> bool:
    """Wait until that many arrivals have been counted. False if the run was abandoned first."""
    _arrive(barrier)
    spins = 0
    while _peek(barrier, ARRIVALS) < arrivals:
        spins += 1
        if spins > SPINS_BEFORE_YIELDING:
            if _peek(barrier, ABANDONED):
                return False
            _yield_processor()
    return True
