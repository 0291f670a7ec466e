"""Keeps a user's settings from making fp32 anything less."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch


@contextmanager
def plain_fp32(device_type: str) -> Iterator[None]:
    """Run a block without autocast, and without TF32 or bfloat16 inside a product.

    The settings are put back afterwards.
    """
    backends: Any = torch.backends
    with torch.autocast(device_type, enabled=False), ExitStack() as undo:
        for backend in (backends.mkldnn.matmul, backends.mkldnn.conv, backends.cuda.matmul, backends.cudnn.conv):
            if backend.fp32_precision not in ("none", "ieee"):
                undo.callback(setattr, backend, "fp32_precision", backend.fp32_precision)
                backend.fp32_precision = "ieee"
        yield
