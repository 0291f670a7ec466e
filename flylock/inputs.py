"""From a user's arguments to a case, and from a case to the record of its inputs."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from fly_core import limits
from fly_core.checkpoint import read_config, recorded_hashes
from fly_core.compiler import compiling
from fly_core.compiler.merging import merge
from fly_core.compiler.weights import Weights
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import Targets
from fly_core.connectomes.loading import load, load_cached
from fly_core.connectomes.sources import Source, find_source
from fly_core.devices import check_device_name, choose_device
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.fused.engine import check_threads
from fly_core.errors import InputError
from fly_core.hosts.finding import BUILT_IN, PILOT, find_host
from fly_core.inputs.stimulus import read_stimulus
from fly_core.inputs.tables import check_file
from fly_core.inputs.tour import write_tour
from fly_core.storage import file_sha256
from flylock.bodies import Outfitter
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
    model: Path | None = None
    host: str | Path | None = None

    @classmethod
    def of(
        cls,
        connectome: str | Path | None,
        stimulus: str | Path | None,
        ms: float,
        adapt: bool,
        threads: int | None,
        stock_steps: int | None,
        device: str | None,
        model: str | Path | None,
    ) -> "Inputs":
        """A checkpoint brings its own adaptation setting, and names the connectome unless the user does."""
        folder = None if model is None else Path(model).expanduser()
        if folder:
            built_adapting = read_config(folder)["adapt"]
            if adapt and not built_adapting:
                raise InputError(f"{folder}: was built without adaptation; build it again with --adapt")
            adapt = built_adapting
        if connectome is None:
            connectome = source_of(folder) if folder else "demo"
        return cls(connectome, stimulus, ms, adapt, threads, stock_steps, device, folder)

    def with_host(self, host: str | Path | None) -> "Inputs":
        """By default the one that a merged checkpoint names, or else the small pilot."""
        return replace(self, host=(self.model and host_of(self.model)) or PILOT if host is None else host)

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
        host = None if self.host is None else cache(partial(find_host, self.host))
        if host and self.host not in BUILT_IN:  # so that a bad one is refused at once
            progress("reading the host's files", 0, None)
            host()
        progress("loading the connectome", 0, None)
        source = find_source(self.connectome)
        connectome = load_cached(source) if cached else load(source)
        with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
            if not stimulus:
                stimulus = Path(scratch, "tour.csv")
                write_tour(stimulus, connectome, self.ms)
            writes = read_stimulus(stimulus, connectome)
            options = self.threads, self.stock_steps, progress, device, self.model, host
            case = Case(source, stimulus, connectome, writes, self.steps, Path(scratch), bool(self.adapt), *options)
            if self.model:
                require_registers(case)
            yield case

    def options(self) -> dict[str, Any]:
        """By the names of the command's options."""
        return asdict(self) | {"ms": float(self.ms), "adapt": bool(self.adapt)}

    def seeds(self) -> dict[str, int]:
        kind, *numbers = self.connectome.split(":") if isinstance(self.connectome, str) else [""]
        return {"the demo fly": int(numbers[1]) if len(numbers) > 1 else 0} if kind == "demo" else {}

    def record(self, case: Case) -> dict[str, Any]:
        return {
            "connectome": connectome_record(self.connectome, case.source, case.connectome),
            "stimulus": {
                "name": "the built-in tour" if self.stimulus is None else str(self.stimulus),
                "sha256": file_sha256(case.stimulus),
                "rows": len(case.writes),
                "rows_after_the_end": sum(write.step >= case.steps for write in case.writes),
            },
            "ms": case.steps / STEPS_PER_MS,
            "steps": case.steps,
            "adapt": case.adapt,
            **({"model": model_record(self.model)} if self.model else {}),
        }


def require_registers(case: Case) -> None:
    registers = case.weights.layout.labels.register_indices
    if absent := next((write.target for write in case.writes if write.target not in registers), None):
        raise InputError(f"{case.model}: has no register for {absent}; build it with this connectome and stimulus")


def require_its_source(case: Case) -> None:
    """Or the outputs would name wiring that did not run."""
    built_from = case.weights.origin.get("files", {})
    if sorted(built_from.values()) != sorted(case.source.hashes.values()):
        raise InputError(f"{case.model}: was built from other files than those in {case.source.folder}")


def source_record(name: str | Path, source: Source) -> dict[str, Any]:
    return {
        "name": str(name),
        "description": source.description,
        "published_release": source.published,
        "files": {path.name: source.hashes[part] for part, path in source.files.items()},
    }


def connectome_record(name: str | Path, source: Source, connectome: Connectome) -> dict[str, Any]:
    counts = {key: value for key, value in asdict(connectome.stages[-1]).items() if key != "rule"}
    rules = [asdict(stage) for stage in connectome.stages]
    return source_record(name, source) | counts | {"rules": rules, "edits": list(connectome.edits)}


def model_record(folder: Path) -> dict[str, Any]:
    return {"name": str(folder), "files": recorded_hashes(folder)}


def with_origin(weights: Weights, source: Source) -> Weights:
    return replace(weights, origin=source_record(source.portable_name, source) | weights.origin)


def source_of(checkpoint: Path) -> str:
    """The connectome that a checkpoint was built from, if it is still where it was."""
    name = read_config(checkpoint)["origin"].get("name")
    if not isinstance(name, str) or (Path(name).is_absolute() and not Path(name).is_dir()):
        raise InputError(f"{checkpoint}: its connectome ({name or 'unnamed'}) is not here; give it with --connectome")
    return name


def host_of(checkpoint: Path) -> str | None:
    """The base model that a checkpoint was merged with, if any, and if it is still where it was."""
    entry = read_config(checkpoint)["host"]
    if (name := entry and entry["origin"]["name"]) and Path(name).is_absolute() and not Path(name).is_dir():
        raise InputError(f"{checkpoint}: its host ({name}) is not here; give it with --host")
    return name or None


def canonical_targets(connectome: Connectome, targets: Iterable[str]) -> list[str]:
    lookup = Targets(connectome)
    try:
        return [lookup.name(target) for target in targets]
    except ValueError as error:
        raise InputError(str(error)) from None


def compile_fly(
    connectome: str | Path = "demo",
    targets: Sequence[str] = (),
    *,
    adapt: bool = False,
    host: str | Path | None = None,
    body: bool = False,
    calibration: str | Path | None = None,
) -> Weights:
    """Weights for the engines and `FlyForCausalLM` or, with a host, also for `MergedEngine` and `MergedForCausalLM`.

    They have a register for each command and sense that the connectome has neurons for, and for each of `targets`.
    With `body`, or with a calibration's file, they are calibrated for a `Loop`.
    """
    files, source = None if host is None else find_host(host), find_source(connectome)
    loaded = load_cached(source)
    names = canonical_targets(loaded, [targets] if isinstance(targets, str) else targets)
    weights = with_origin(compiling.compile_fly(loaded, names, adapt=adapt), source)
    if body or calibration is not None:
        return Outfitter(file=calibration).embodied(weights, loaded, files)
    return merge(weights, files) if files else weights
