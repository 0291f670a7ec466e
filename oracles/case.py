"""One set of inputs, and what the checks share about it."""

import copy
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fly_core.checkpoint.files import load_checkpoint, save_checkpoint
from fly_core.compiler.compiling import compile_fly
from fly_core.compiler.weights import Weights
from fly_core.connectomes.connectome import Connectome
from fly_core.connectomes.groups import Targets
from fly_core.connectomes.sources import Source
from fly_core.engines.choice import new_fused
from fly_core.engines.engine import Engine, concatenate, play
from fly_core.engines.fused.engine import FusedEngine
from fly_core.hosts.files import HostFiles
from fly_core.inputs.kicks import Kicks
from fly_core.inputs.perturbations import UNPERTURBED, Perturbation, PerturbedNeurons
from fly_core.inputs.stimulus import Stimulus, Write, absent_ids, read_stimulus
from fly_core.world.calibration import record
from fly_core.world.calibration.pools import calibrate_body, require_types
from oracles.compare.outcome import Outcome
from oracles.merged.hosted import Hosted
from references.neurons import perturbations
from references.neurons.experiment import Experiment, read_experiment
from references.neurons.float64 import Float64
from references.neurons.float64_gpu import GpuFloat64
from references.world.calibration import Calibration, in_checkpoint

if TYPE_CHECKING:
    from fly_core.engines.cuda.batch import CudaEngine

# Called with what is being done, how much of it is done, and of how much (None if unknown).
Progress = Callable[[str, int, int | None], None]


def no_progress(task: str, done: int, total: int | None) -> None:
    pass


@dataclass(frozen=True)
class Trial:
    """One run under a condition. Its kicks are drawn from its seed and number, unless they are given."""

    perturbation: Perturbation
    seed: int = 0
    number: int = 0
    kicks: Kicks | None = None


FIRST_TRIAL = Trial(Perturbation())


@dataclass
class Case:
    """`connectome` and `writes` are the loaders' view of the files; `experiment` is the references' own."""

    source: Source
    stimulus: Path
    connectome: Connectome
    writes: list[Write]
    steps: int
    scratch: Path  # a folder that lasts as long as the case
    adapt: bool = False
    threads: int | None = None
    stock_steps: int | None = None
    progress: Progress = no_progress
    device: str = "cpu"
    model: Path | None = None  # a checkpoint, whose weights are stepped in place of freshly compiled ones
    host: Callable[[], HostFiles] | None = None  # finds the base model, once a check needs it
    trial: Trial = FIRST_TRIAL  # `under` sets this and the perturbed neurons, and gives the writes their kicks
    perturbed: PerturbedNeurons = UNPERTURBED
    skipped: tuple[int, ...] = ()  # the absent IDs whose rows were left out of the stimulus

    def with_stimulus(self, stimulus: Path) -> "Case":
        """The same connectome under another stimulus, without kicks."""
        skip = self.trial.perturbation.skip_absent
        writes = read_stimulus(stimulus, self.connectome, skip_absent=skip)
        skipped = absent_ids(stimulus, self.connectome) if skip else ()
        return replace(self, stimulus=stimulus, writes=writes, skipped=skipped)

    def under(self, trial: Trial) -> "Case":
        """The same files and stimulus, which the references need not read again."""
        perturbed = trial.perturbation.resolve(self.connectome)
        kicks = (
            perturbed.kicks(self.connectome.ids, self.steps, trial.seed, trial.number)
            if trial.kicks is None
            else trial.kicks
        )
        other = replace(self, writes=Stimulus(self.writes, kicks), trial=trial, perturbed=perturbed)
        vars(other).update({name: each for name, each in vars(self).items() if name == "unperturbed_experiment"})
        return other

    @property
    def absent(self) -> tuple[int, ...]:
        """Every ID that was skipped, ascending."""
        return tuple(sorted({*self.skipped, *self.perturbed.absent}))

    @cached_property
    def unperturbed(self) -> "Case":
        """Compiled afresh if the weights have excited or silenced neurons."""
        if not self.trial.perturbation:
            return self
        other = self.under(FIRST_TRIAL)
        other.model = None
        return other

    def on(self, device: str) -> "Case":
        """The same inputs and weights, stepped there."""
        if device == self.device:
            return self
        other = copy.copy(self)
        other.device, other.weights = device, self.weights
        for made_there in ("default_run", "hosted"):
            vars(other).pop(made_there, None)
        return other

    @cached_property
    def targets(self) -> Targets:
        return Targets(self.connectome)

    @cached_property
    def compiled(self) -> Weights:
        self.progress("compiling", 0, None)
        return compile_fly(
            self.connectome, [write.target for write in self.writes], adapt=self.adapt, perturbed=self.perturbed
        )

    @cached_property
    def weights(self) -> Weights:
        return load_checkpoint(self.model) if self.model else self.compiled

    @cached_property
    def checkpoint(self) -> Path:
        if not self.model:
            save_checkpoint(self.weights, self.scratch / "checkpoint")
        return self.model or self.scratch / "checkpoint"

    @cached_property
    def hosted(self) -> Hosted:
        self.progress("loading the host", 0, None)
        return Hosted(self)

    @cached_property
    def evidence(self) -> Path:
        """What a check writes here joins the run's outputs."""
        (self.scratch / "evidence").mkdir(exist_ok=True)
        return self.scratch / "evidence"

    @cached_property
    def calibration(self) -> Calibration | None:
        """The checkpoint's, as the references read it."""
        return in_checkpoint(self.model)

    @cached_property
    def body_calibration(self) -> record.Calibration:
        """The checkpoint's, or else measured now. Raises if this connectome cannot have a body."""
        if self.weights.calibration:
            return self.weights.calibration
        require_types(self.connectome)
        return calibrate_body(self.fused(), self.connectome, partial(self.progress, "finding the pools"))

    @cached_property
    def experiment(self) -> Experiment:
        trial, experiment = self.trial, self.unperturbed_experiment
        if named := trial.perturbation:
            drawn = trial.seed, trial.number, self.steps
            experiment = perturbations.under(
                experiment, named.excite, named.silence, *drawn, skip_absent=named.skip_absent
            )
        if trial.kicks is not None:
            experiment = perturbations.with_given_kicks(
                experiment, trial.kicks.steps.tolist(), trial.kicks.ids.tolist()
            )
        return experiment

    @cached_property
    def unperturbed_experiment(self) -> Experiment:
        self.progress("the references read the files", 0, None)
        options = self.source.protocol.options | {"skip_absent": bool(self.skipped)}
        return read_experiment(self.source.path, self.stimulus, self.adapt, self.calibration, **options)

    def fused(self, threads: int | None = None, **shape: int) -> "FusedEngine | CudaEngine":
        """The engine as `simulate` runs it, unless it is given other threads, another tile or another block."""
        weights = self.weights
        self.progress("preparing the fused kernel", 0, None)
        return new_fused(weights, self.device, threads or self.threads, **shape)

    def reference(self) -> Float64:
        return GpuFloat64(self.experiment, self.steps) if self.device == "cuda" else Float64(self.experiment)

    @cached_property
    def default_run(self) -> Outcome:
        return self.finish(self.fused())

    def finish(self, engine: Engine) -> Outcome:
        return Outcome(concatenate(list(play(engine, self.writes, self.steps))), engine.snapshot())

    def run_to(self, engine: Engine, step: int) -> None:
        for _ in play(engine, self.writes, step):
            pass


def spikes_sha256(steps: np.ndarray, ids: np.ndarray) -> str:
    """Of the sorted (step, ID) pairs, as little-endian 64-bit integers."""
    pairs = np.column_stack([each.astype("<i8") for each in (steps, ids)])  # beside a float, an ID would be rounded
    return hashlib.sha256(pairs.tobytes()).hexdigest()
