"""An engine or a batch by its name and device. PyTorch is loaded only for those that need it."""

from typing import TYPE_CHECKING

from fly_core.compiler.weights import Weights
from fly_core.engines.batch import Batch, Member
from fly_core.engines.engine import Engine
from fly_core.engines.fused.batch import FusedBatch
from fly_core.engines.fused.engine import FusedEngine
from fly_core.support.devices import choose_device
from fly_core.support.errors import InputError

if TYPE_CHECKING:
    from fly_core.engines.cuda.batch import CudaEngine

COMPILED_ENGINES = ("fused", "stock")


def new_batch(
    weights: Weights,
    flies: int,
    engine: str = "fused",
    *,
    device: str | None = None,
    graphs: bool = True,
    threads: int | None = None,
) -> Batch:
    """That many flies at rest. The device defaults to CUDA where there is one; `graphs` applies only there."""
    if engine not in COMPILED_ENGINES:
        raise InputError(f"only {' and '.join(COMPILED_ENGINES)} step compiled weights, not {engine!r}")
    device = choose_device(device)
    if engine == "stock":
        from fly_core.engines.stock.engine import StockBatch

        return StockBatch(weights, flies, device=device, graphs=graphs, threads=threads)
    if device == "cpu":
        return FusedBatch(weights, flies, threads=threads)
    from fly_core.engines.cuda.batch import CudaBatch

    return CudaBatch(weights, flies, graphs=graphs)


def new_engine(
    weights: Weights,
    engine: str = "fused",
    *,
    device: str | None = None,
    graphs: bool = True,
    threads: int | None = None,
) -> Engine:
    """One fly at rest, with the options of `new_batch`."""
    return Member(new_batch(weights, 1, engine, device=device, graphs=graphs, threads=threads))


def new_fused(weights: Weights, device: str, threads: int | None = None, **shape: int) -> "FusedEngine | CudaEngine":
    """For the checks, which read its membranes and vary its tile and block."""
    if device == "cpu":
        return FusedEngine(weights, threads=threads, **shape)
    from fly_core.engines.cuda.batch import CudaEngine

    return CudaEngine(weights, graphs=True, **shape)
