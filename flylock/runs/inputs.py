"""From a user's arguments to a case, and from a case to the record of its inputs."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from fly_core.checkpoint.files import read_config, recorded_hashes
from fly_core.compiler import compiling
from fly_core.compiler.merging import merge
from fly_core.compiler.weights import Weights
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import Targets
from fly_core.connectomes.loading import load, load_cached
from fly_core.connectomes.protocol import USUAL, Protocol
from fly_core.connectomes.sources import Source, find_source
from fly_core.dynamics import STEPS_PER_MS
from fly_core.engines.fused.engine import check_threads
from fly_core.hosts.finding import BUILT_IN, PILOT, find_host
from fly_core.inputs.kicks import check_counter
from fly_core.inputs.perturbations import Named, Perturbation, Rated
from fly_core.inputs.stimulus import kicks_of
from fly_core.inputs.tables import check_file
from fly_core.inputs.tour import write_tour
from fly_core.support import limits
from fly_core.support.devices import check_device_name, choose_device
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress, no_progress
from fly_core.support.storage import arrays_sha256, file_sha256
from flylock.tasks.bodies import Calibrator
from oracles.case import FIRST_TRIAL, Case, Trial
from oracles.compare.outcome import spikes_sha256
from oracles.compare.stretches import FEWEST_STEPS
from reports.schema.entries import plain
from reports.schema.inputs import (
    ConditionInput,
    ConnectomeFiles,
    ConnectomeInput,
    ModelInput,
    RuleCount,
    RunInputs,
    Signs,
    StimulusInput,
)

DEFAULT_MS = 1000.0
TOUR, NO_STIMULUS = "the built-in tour", "none"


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
    trial: Trial = FIRST_TRIAL
    tour: bool = True  # whether it is the stimulus if there is none
    protocol: Protocol = USUAL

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
        """A checkpoint brings its own adaptation and protocol, and names the connectome unless the user does."""
        folder = None if model is None else Path(model).expanduser()
        if folder:
            built_adapting = read_config(folder)["adapt"]
            if adapt and not built_adapting:
                raise InputError(f"{folder}: was built without adaptation; build it again with --adapt")
            adapt = built_adapting
        if connectome is None:
            connectome = source_of(folder) if folder else "demo"
        protocol = protocol_of(folder) if folder else USUAL
        return cls(connectome, stimulus, ms, adapt, threads, stock_steps, device, folder, protocol=protocol)

    def with_protocol(self, unknown_sign: str | None, min_synapses: int | None) -> "Inputs":
        """None leaves a choice as it is. A checkpoint's cannot be changed, since it is in the weights."""
        protocol = self.protocol.but(unknown_sign, min_synapses)
        if self.model and protocol.edits != self.protocol.edits:
            built = f"--unknown-sign {self.protocol.unknown_sign} and --min-synapses {self.protocol.min_synapses}"
            raise InputError(f"{self.model}: was built with {built}; leave these options out, or build it again")
        return replace(self, protocol=protocol)

    def with_host(self, host: str | Path | None) -> "Inputs":
        """By default the one that a merged checkpoint names, or else the small pilot."""
        return replace(self, host=(self.model and host_of(self.model)) or PILOT if host is None else host)

    def under(
        self, excite: Rated, silence: Named, seed: int = 0, trial: int = 0, skip_absent: bool = False
    ) -> "Inputs":
        numbers = check_counter("seed", seed), check_counter("trial", trial)
        return replace(self, trial=Trial(Perturbation.of(excite, silence, skip_absent=skip_absent), *numbers))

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

    @property
    def toured(self) -> bool:
        """Excitation takes the place of the default stimulus."""
        return self.tour and self.stimulus is None and not self.trial.perturbation.excite

    @contextmanager
    def open(self, progress: Progress | None, *, cached: bool) -> Iterator[Case]:
        """Reads and checks every file. A verdict never rests on the cache."""
        progress = progress or no_progress
        stimulus = None if self.stimulus is None else Path(self.stimulus).expanduser()
        if stimulus:
            check_file(stimulus)
        for file in self.trial.perturbation.files:
            check_file(Path(file))
        device = choose_device(self.device)
        host = None if self.host is None else cache(partial(find_host, self.host))
        if host and self.host not in BUILT_IN:  # so that a bad one is refused at once
            progress("reading the host's files", 0, None)
            host()
        progress("loading the connectome", 0, None)
        source = find_source(self.connectome, self.protocol)
        connectome = load_cached(source) if cached else load(source)
        with tempfile.TemporaryDirectory(prefix="flylock-") as scratch:
            if not stimulus:
                stimulus = Path(scratch, "tour.csv")
                write_tour(stimulus, connectome, self.ms if self.toured else 0)
            options = self.threads, self.stock_steps, progress, device, self.model, host
            case = Case(source, stimulus, connectome, [], self.steps, Path(scratch), bool(self.adapt), *options)
            case = replace(case, trial=self.trial).with_stimulus(stimulus).under(self.trial)
            if self.model:
                require_registers(case)
                require_its_perturbation(case)
            yield case

    def options(self) -> dict[str, Any]:
        """By the names of the command's options."""
        perturbation = self.trial.perturbation
        basic = {"ms": float(self.ms), "adapt": bool(self.adapt)}
        named = {
            "excite": perturbation.excite_words,
            "silence": list(perturbation.silence),
            "skip_absent": perturbation.skip_absent,
            "trial": self.trial.number or None,
        }
        return (
            vars(self)
            | basic
            | named
            | self.protocol.options
            | {"seed": self.trial.seed or None, "tour": None, "protocol": None}
        )

    def seeds(self) -> dict[str, int]:
        kind, *numbers = self.connectome.split(":") if isinstance(self.connectome, str) else [""]
        seeds = {"the demo fly": int(numbers[1]) if len(numbers) > 1 else 0} if kind == "demo" else {}
        return seeds | (
            {"kicks": self.trial.seed} if self.trial.perturbation.excite and self.trial.kicks is None else {}
        )

    def fly_record(self, case: Case) -> RunInputs:
        """Return the record of the fly alone, for a run that does not step it on the stimulus."""
        connectome = connectome_record(self.connectome, case.source, case.connectome)
        if not self.model:
            return RunInputs(connectome=connectome, adapt=case.adapt)
        # The checkpoint's weights are stepped, with the signs that it was built with.
        connectome = replace(connectome, signs=signs_of(self.model))
        return RunInputs(connectome=connectome, adapt=case.adapt, model=model_record(self.model))

    def record(self, case: Case) -> RunInputs:
        stimulus = StimulusInput(
            name=TOUR if self.toured else str(self.stimulus or NO_STIMULUS),
            sha256=file_sha256(case.stimulus),
            rows=len(case.writes),
            rows_after_the_end=sum(write.step >= case.steps for write in case.writes),
        )
        is_perturbed = case.trial.perturbation or case.trial.kicks is not None
        return replace(
            self.fly_record(case),
            skipped_ids=skipped_ids(case.absent),
            stimulus=stimulus,
            ms=case.steps / STEPS_PER_MS,
            steps=case.steps,
            condition=condition_record(case) if is_perturbed else None,
        )


def condition_record(case: Case) -> ConditionInput:
    trial, perturbed = case.trial, case.perturbed
    ids = case.connectome.ids
    kicks = kicks_of(case.writes)
    is_drawn = trial.kicks is None
    return ConditionInput(
        excite=trial.perturbation.excite_words if is_drawn else [name for name, _ in trial.perturbation.excite],
        silence=list(trial.perturbation.silence),
        excited=len(np.union1d(ids[perturbed.excited], kicks.ids)),
        silenced=len(perturbed.silenced),
        sha256=arrays_sha256(ids[perturbed.excited], perturbed.rates_hz, ids[perturbed.silenced]),
        seed=trial.seed if is_drawn else None,
        trial=trial.number,
        kicks=len(kicks),
        kicks_sha256=spikes_sha256(kicks.steps, kicks.ids),
    )


def require_its_perturbation(case: Case) -> None:
    """They are in the weights, so a checkpoint runs only with its own excited and silenced neurons."""
    weights, ids = case.weights, case.connectome.ids
    built = {"excite": weights.layout.labels.excited_ids.tolist(), "silence": weights.origin.get("silenced", [])}
    for (option, own), asked in zip(built.items(), (case.perturbed.excited, case.perturbed.silenced), strict=True):
        if list(map(int, own)) != ids[asked].tolist():
            raise InputError(
                f"{case.model}: was built with {len(own):,} {option}d neurons, and this run asks for "
                f"{len(asked):,}{' others' * (len(own) == len(asked))}; --{option} must name the same ones for both"
            )


def require_registers(case: Case) -> None:
    registers = case.weights.layout.labels.register_indices
    if absent := next((write.target for write in case.writes if write.target not in registers), None):
        raise InputError(f"{case.model}: has no register for {absent}; build it with this connectome and stimulus")


def require_its_source(case: Case) -> None:
    """Or the outputs would name wiring that did not run."""
    built_from = case.weights.origin.get("files", {})
    if sorted(built_from.values()) != sorted(case.source.hashes.values()):
        raise InputError(f"{case.model}: was built from other files than those of {case.source.path}")


def source_record(name: str | Path, source: Source) -> ConnectomeFiles:
    return ConnectomeFiles(
        name=str(name),
        description=source.description,
        published_release=source.release is not None,
        files={path.name: source.hashes[part] for part, path in source.files.items()},
        protocol=source.protocol.options or None,
    )


def connectome_record(name: str | Path, source: Source, connectome: Connectome) -> ConnectomeInput:
    loaded = connectome.stages[-1]
    return ConnectomeInput(
        **vars(source_record(name, source)),
        neurons=loaded.neurons,
        connections=loaded.connections or 0,
        synapses=loaded.synapses,
        rules=[RuleCount(**asdict(stage)) for stage in connectome.stages],
        edits=list(connectome.edits),
        signs=Signs.read(connectome.signs),
    )


def model_record(folder: Path) -> ModelInput:
    return ModelInput(name=str(folder), files=recorded_hashes(folder))


def skipped_ids(absent: Iterable[int]) -> list[str] | None:
    """Return the IDs in order, or None if there are none."""
    return [str(each) for each in sorted(set(absent))] or None


def with_origin(weights: Weights, source: Source, absent: Iterable[int] = ()) -> Weights:
    origin = plain(source_record(source.portable_name, source))
    if skipped := skipped_ids(absent):
        origin["skipped_ids"] = skipped
    return replace(weights, origin=origin | weights.origin)


def signs_of(checkpoint: Path) -> Signs | None:
    """Return a checkpoint's account of where its signs come from, if it has one."""
    signs = read_config(checkpoint)["origin"].get("signs")
    try:
        return None if signs is None else Signs.read(signs)
    except ValueError as error:
        raise InputError(f"{checkpoint}: the signs in its config are malformed: {error}") from error


def source_of(checkpoint: Path) -> str:
    """The connectome that a checkpoint was built from, if it is still where it was."""
    name = read_config(checkpoint)["origin"].get("name")
    if not isinstance(name, str) or (Path(name).is_absolute() and not Path(name).exists()):
        raise InputError(f"{checkpoint}: its connectome ({name or 'unnamed'}) is not here; give it with --connectome")
    return name


def protocol_of(checkpoint: Path) -> Protocol:
    """The protocol that a checkpoint says it was built under."""
    try:
        return Protocol(**read_config(checkpoint)["origin"].get("protocol", {}))
    except TypeError as error:
        raise InputError(f"{checkpoint}: the protocol in its config is malformed") from error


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


def require_whole_for_a_body(perturbation: Perturbation, body: bool) -> None:
    if perturbation and body:
        raise InputError("a fly with excited or silenced neurons cannot be calibrated for a body")


def compile_fly(
    connectome: str | Path = "demo",
    targets: Sequence[str] = (),
    *,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    host: str | Path | None = None,
    body: bool = False,
    calibration: str | Path | None = None,
) -> Weights:
    """Weights for the engines and `FlyForCausalLM` or, with a host, also for `MergedEngine` and `MergedForCausalLM`.

    They have a register for each command and sense that the connectome has neurons for, and for each of `targets`.
    The neurons of `excite` take kicks, at whatever rate is drawn later. Those of `silence` lose their output.
    With `body`, or with a calibration's file, they are calibrated for a `Loop`.
    """
    perturbation = Perturbation.of(excite, silence, skip_absent=skip_absent)
    require_whole_for_a_body(perturbation, body or calibration is not None)
    files = None if host is None else find_host(host)
    source = find_source(connectome, USUAL.but(unknown_sign, min_synapses))
    loaded = load_cached(source)
    names = canonical_targets(loaded, [targets] if isinstance(targets, str) else targets)
    perturbed = perturbation.resolve(loaded)
    weights = with_origin(
        compiling.compile_fly(loaded, names, adapt=adapt, perturbed=perturbed), source, perturbed.absent
    )
    if body or calibration is not None:
        return Calibrator(file=calibration).embodied(weights, loaded, files)
    return merge(weights, files) if files else weights
