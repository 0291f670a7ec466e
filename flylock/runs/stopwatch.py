"""Timing on the device's own clock."""

import time
from collections.abc import Callable


def stopwatch(device: str) -> Callable[[], float]:
    """Starts at once, and returns a function that gives the seconds since.

    On a GPU it uses CUDA events. Whatever the host does between the two counts as well.
    """
    if device != "cuda":
        began = time.perf_counter()
        return lambda: time.perf_counter() - began
    import torch

    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda.synchronize()
    start.record()
    start.synchronize()  # or a driver that batches work could stamp it late

    def seconds() -> float:
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1000

    return seconds
