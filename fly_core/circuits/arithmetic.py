"""The settings under which a circuit is trained and checked."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch

from fly_core.model.precision import plain_fp32


@contextmanager
def repeatable(seed: int, device: str) -> Iterator[None]:
    """Run a block seeded, in plain fp32 and on one thread, so that no figure depends on the caller or the workers."""
    with ExitStack() as undo, plain_fp32(device), torch.random.fork_rng(devices=[]), torch.enable_grad():
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        undo.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_num_threads(1)
        torch.set_default_dtype(torch.float32)
        torch.manual_seed(seed)
        yield
