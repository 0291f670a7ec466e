"""One run on one engine, of one fly or of a batch."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from fly_core.compiler.compiling import compile_fly
from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.inputs.perturbations import Named, Rated
from fly_core.inputs.tables import check_file
from fly_core.support import limits
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from flylock.campaigns.cluster import ClusterSpec
from flylock.outputs import OutputFolder
from flylock.outputs.names import SIMULATION, SIMULATION_IN_TRIALS
from flylock.outputs.reads import files_named
from flylock.runs.engines import Runner, check_engine_name
from flylock.runs.inputs import DEFAULT_MS, Inputs, require_its_source, require_registers
from flylock.runs.provenance import command_words
from flylock.runs.run_files import RunFiles
from flylock.runs.simulation import Simulation, Stepping, run_record
from flylock.runs.trial_runs import simulate_trials
from oracles.case import Case
from reports.schema.inputs import RunInputs
from reports.schema.results import write_json
from reports.schema.simulation import SimulationRecord


def simulate(
    connectome: str | Path | None = None,
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    excite: Rated = (),
    silence: Named = (),
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    trials: int | None = None,
    seed: int = 0,
    name: str | None = None,
    model: str | Path | None = None,
    engine: str = "fused",
    device: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    workers: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Simulation:
    """Run the model and write its spikes, rates, motor readout and raster to `out`, by default under runs/.

    With `excite` there are 30 trials by default, each with its own Poisson kicks. `name` is Shiu's `exp_name`.
    """
    inputs = Inputs.of(connectome, stimulus, ms, adapt, threads, None, device, model)
    inputs = inputs.under(excite, silence, seed, skip_absent=skip_absent).with_protocol(unknown_sign, min_synapses)
    inputs, cluster_spec = _for_the_engine(inputs, engine, 1), ClusterSpec(scheduler, workers)
    if inputs.trial.perturbation or (trials, name, cluster_spec) != (None, None, ClusterSpec()):
        output = _output_folder(out, overwrite, {"": inputs}, SIMULATION_IN_TRIALS)
        return simulate_trials(inputs, engine, trials, name, cluster_spec, output, progress)
    return _simulate({"": inputs}, engine, _output_folder(out, overwrite, {"": inputs}, SIMULATION), progress)[0]


def simulate_batch(
    connectome: str | Path | None,
    stimuli: Iterable[str | Path],
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    skip_absent: bool = False,
    unknown_sign: str | None = None,
    min_synapses: int | None = None,
    model: str | Path | None = None,
    engine: str = "fused",
    device: str | None = None,
    threads: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> list[Simulation]:
    """Step one fly per stimulus together. Each gets what `simulate` would write, in fly-0, fly-1, ... under `out`."""
    files = [stimuli] if isinstance(stimuli, str | Path) else list(stimuli)
    if not 1 <= len(files) <= limits.SIMULATED_FLIES:
        raise InputError(f"a run takes from 1 to the limit of {limits.SIMULATED_FLIES} stimuli, not {len(files)}")
    for file in files:
        check_file(Path(file).expanduser())
    first = Inputs.of(connectome, files[0], ms, adapt, threads, None, device, model)
    first = first.under((), (), skip_absent=skip_absent).with_protocol(unknown_sign, min_synapses)
    first = _for_the_engine(first, engine, len(files))
    flies = {f"fly-{fly}": replace(first, stimulus=file) for fly, file in enumerate(files)}
    return _simulate(flies, engine, _output_folder(out, overwrite, flies, SIMULATION), progress)


def _output_folder(
    out: str | Path | None, overwrite: bool, flies: dict[str, Inputs], names: Iterable[str]
) -> OutputFolder:
    """Return a folder for files of these names in each fly's own."""
    writes = [Path(fly, name).as_posix() for fly in flies for name in names]
    words = [word for inputs in flies.values() for word in command_words("simulate", (), inputs.options())]
    return OutputFolder(out, "simulate", overwrite, writes=writes, reads=files_named(words))


def _for_the_engine(inputs: Inputs, engine: str, flies: int) -> Inputs:
    check_engine_name(engine)
    if engine in COMPILED_ENGINES:
        return inputs
    if flies > 1 or inputs.device == "cuda" or inputs.model:
        raise InputError(
            f"{engine} runs one fly from the files on the CPU; a batch, a checkpoint or cuda needs fused or stock"
        )
    return replace(inputs, device="cpu")


def _simulate(
    flies: dict[str, Inputs], engine: str, output: OutputFolder, progress: Progress | None
) -> list[Simulation]:
    """The keys of `flies` name their folders."""
    first, *others = flies.values()
    began = time.perf_counter()
    with first.open(progress, cached=True) as case:
        output.destination.spare(case.source.files.values())
        cases = [case, *(case.with_stimulus(Path(str(inputs.stimulus)).expanduser()) for inputs in others)]
        load_seconds = time.perf_counter() - began
        inputs_records = [inputs.record(each) for inputs, each in zip(flies.values(), cases, strict=True)]
        runner = _runner(cases, engine)
        with output.staging() as stage, ExitStack() as open_files:
            writers = [RunFiles(stage / name, case.connectome, runner.roles, case.steps, open_files) for name in flies]
            for recordings in runner.run():
                for files, recording in zip(writers, recordings, strict=True):
                    files.add(recording)
                case.progress("stepping", recordings[0].end_step, case.steps)
            records: list[SimulationRecord] = []
            for name, files, inputs_record in zip(flies, writers, inputs_records, strict=True):
                case.progress("writing", len(records), len(flies) if others else None)
                files.finish(f"{first.connectome} ({case.source.description}), {engine} engine")
                records.append(_record(runner, files, load_seconds, inputs_record))
                write_json(stage / name / "run.json", records[-1])
    return [
        Simulation(output.path / name, record, files.rates)
        for name, record, files in zip(flies, records, writers, strict=True)
    ]


def _runner(cases: list[Case], engine: str) -> Runner:
    case, began = cases[0], time.perf_counter()
    if case.model:
        require_its_source(case)
        for other in cases[1:]:
            require_registers(other.given(Case.weights, case.weights))
    elif engine in COMPILED_ENGINES:
        targets = list({write.target for each in cases for write in each.writes})
        if len(targets) > limits.REGISTERS:
            raise InputError(f"together the stimuli have more than the limit of {limits.REGISTERS:,} different targets")
        case.progress("compiling", 0, None)
        case = case.given(Case.weights, compile_fly(case.connectome, targets, adapt=case.adapt))
    compile_seconds = time.perf_counter() - began
    runner = Runner(case, engine, stimuli=[each.writes for each in cases])
    runner.compile_seconds += compile_seconds
    if not np.array_equal(runner.ids, case.connectome.ids):
        raise RuntimeError("the loaders and the references read different neurons; `flylock verify` says which")
    return runner


def _record(runner: Runner, files: RunFiles, load_seconds: float, inputs: RunInputs) -> SimulationRecord:
    stepping = Stepping(
        runner.name,
        runner.case.device,
        load_seconds=load_seconds + runner.load_seconds,
        compile_seconds=runner.compile_seconds,
        step_seconds=runner.step_seconds[0],
        threads=runner.threads,
        flies=len(runner.stimuli),
    )
    return run_record(files.rates, inputs, stepping)
