"""From a user's arguments to a case, and from a case to the record of its inputs."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fly_core import limits
from fly_core.compiler import compiling
from fly_core.compiler.weights import Weights
from fly_core.connectomes.groups import Targets
from fly_core.connectomes.loading import load, load_cached
from fly_core.connectomes.sources import find_source
from fly_core.devices import check_device_name, choose_device
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.fused.engine import check_threads
from fly_core.errors import InputError
from fly_core.inputs.stimulus import read_stimulus
from fly_core.inputs.tables import check_file
from fly_core.inputs.tour import write_tour
from fly_core.storage import file_sha256
from oracles.case import Case, Progress, no_progress
from oracles.stretches import FEWEST_STEPS

DEFAULT_MS = 1000.0


@dataclass(frozen=True)
class Inputs:
    connectome: str | Path
    stimulus: str | Path | None
    ms: float
    adapt: bool
    threads: int | None = None
    stock_steps: int | None = None
    device: str | None = None

    def __post_init__(self) -> None:
        if not 0.1 <= self.ms <= limits.DURATION_MS:
            raise InputError(
                f"the duration must be from 0.1 to the limit of {limits.DURATION_MS:,} ms, not {self.ms:g}"
            )
        if abs(self.ms * STEPS_PER_MS - self.steps) > 1e-6:
            raise InputError(f"the duration {self.ms} ms is not a multiple of the 0.1 ms step")
        if self.threads is not None:
            check_threads(self.threads)
        check_device_name(self.device)
        if self.stock_steps is not None and self.stock_steps < FEWEST_STEPS:
            raise InputError(f"the stock check needs at least {FEWEST_STEPS} steps, not {self.stock_steps}")

    @property
    def steps(self) -> int:
        return round(self.ms * STEPS_PER_MS)

    @contextmanager
    def open(self, progress: Progress | None, *, cached: bool) -> Iterator[Case]:
        """Reads and checks every file. A verdict never rests on the cache."""
        progress = progress or no_progress
        stimulus = None if self.stimulus is None else Path(self.stimulus).expanduser()
        if stimulus:
            check_file(stimulus)
        device = choose_device(self.device)
        progress("loading the connectome", 0, None)
        source = find_source(self.connectome)
        connectome = load_cached(source) if cached else load(source)
        with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
            if not stimulus:
                stimulus = Path(scratch, "tour.csv")
                write_tour(stimulus, connectome, self.ms)
            writes = read_stimulus(stimulus, connectome)
            yield Case(
                source,
                stimulus,
                connectome,
                writes,
                self.steps,
                bool(self.adapt),
                self.threads,
                self.stock_steps,
                progress,
                device,
            )

    def record(self, case: Case) -> dict[str, Any]:
        source, connectome = case.source, case.connectome
        return {
            "connectome": {
                "name": str(self.connectome),
                "description": source.description,
                "published_release": source.published,
                "files": {path.name: source.hashes[part] for part, path in source.files.items()},
                **{key: value for key, value in asdict(connectome.stages[-1]).items() if key != "rule"},
                "rules": [asdict(stage) for stage in connectome.stages],
                "edits": list(connectome.edits),
            },
            "stimulus": {
                "name": "the built-in tour" if self.stimulus is None else str(self.stimulus),
                "sha256": file_sha256(case.stimulus),
                "rows": len(case.writes),
                "rows_after_the_end": sum(write.step >= case.steps for write in case.writes),
            },
            "ms": case.steps / STEPS_PER_MS,
            "steps": case.steps,
            "adapt": case.adapt,
        }


def compile_fly(connectome: str | Path = "demo", targets: Sequence[str] = (), *, adapt: bool = False) -> Weights:
    """Weights for `FusedEngine`, `StockEngine` or `FlyForCausalLM`.

    They have a register for each command and sense that the connectome has neurons for, and for each of `targets`.
    """
    loaded = load_cached(find_source(connectome))
    lookup = Targets(loaded)
    try:
        names = [lookup.name(target) for target in ([targets] if isinstance(targets, str) else targets)]
    except ValueError as error:
        raise InputError(str(error)) from None
    return compiling.compile_fly(loaded, names, adapt=adapt)
