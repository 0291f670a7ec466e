"""A simulation with excited or silenced neurons, in trials."""

import hashlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module

from fly_core.engines.choice import COMPILED_ENGINES
from fly_core.engines.engine import concatenate
from fly_core.inputs.perturbations import Perturbation
from fly_core.inputs.stimulus import kicks_of
from fly_core.support import limits
from fly_core.support.devices import usable_cores
from fly_core.support.errors import InputError
from fly_core.support.progress import Progress
from flylock.campaigns.campaign import open_campaign
from flylock.campaigns.cluster import ClusterSpec
from flylock.campaigns.jobs import Result
from flylock.campaigns.trials import Setting, Trials, check_duration, spike_arrays, trials_for
from flylock.outputs import OutputFolder
from flylock.runs.engines import Runner
from flylock.runs.inputs import Inputs, require_its_source
from flylock.runs.simulation import Simulation, Stepping, run_record
from flylock.runs.trial_files import TrialFiles
from oracles.case import Case
from reports.render.text import printable
from reports.schema.inputs import RunInputs
from reports.schema.results import write_json

LONGEST_DEFAULT_NAME = 60


def simulate_trials(
    inputs: Inputs,
    engine: str,
    trials: int | None,
    name: str | None,
    cluster_spec: ClusterSpec,
    output: OutputFolder,
    progress: Progress | None,
) -> Simulation:
    """Trials are a campaign on CPUs, unless another engine, a checkpoint or the GPU is asked for by name."""
    perturbation, began = inputs.trial.perturbation, time.perf_counter()
    check_duration(inputs.ms)
    trials = trials_for(trials, bool(perturbation.excite))
    name = default_name(perturbation) if name is None else name
    if len(name) > limits.LABEL_CHARACTERS or not name.isprintable():
        raise InputError(f"the name must be printable text within the limit of {limits.LABEL_CHARACTERS} characters")
    shared_out = engine == "fused" and not inputs.model and inputs.device != "cuda"
    if not shared_out and cluster_spec != ClusterSpec():
        raise InputError("workers and schedulers run the fused engine on CPUs, without a checkpoint")
    with ExitStack() as kept:
        # These take as long to import as a connectome does to load, which leaves the GIL free.
        kept.enter_context(ThreadPoolExecutor(1)).map(
            import_module, ["distributed"] * shared_out + ["matplotlib.figure"]
        )
        case = kept.enter_context((replace(inputs, device="cpu") if shared_out else inputs).open(progress, cached=True))
        output.destination.spare(case.source.files.values())
        stepping = Stepping(engine, case.device, load_seconds=time.perf_counter() - began)
        roles, results = (
            _shared_out(case, trials, cluster_spec, stepping, kept) if shared_out else _in_turn(case, trials, stepping)
        )
        with output.staging() as stage, ExitStack() as open_files:
            files = TrialFiles(stage, case.connectome, case.steps, trials, name, open_files)
            for trial, result in enumerate(results):
                files.add(trial, result)
                case.progress("writing" if shared_out else "trials", trial + 1, trials)
            files.finish(roles, f"{inputs.connectome} ({case.source.description}), {engine} engine: {name}")
            record = run_record(files.rates, _inputs_record(inputs, case, trials), stepping, trials, name)
            write_json(stage / "run.json", record)
    return Simulation(output.path, record, files.rates)


def default_name(perturbation: Perturbation) -> str:
    """Notebooks tell experiments apart by it, so one that is cut short ends in a hash of the whole."""
    name = "_".join([*perturbation.excite_words, *(f"-{each}" for each in perturbation.silence)])
    if len(name) <= LONGEST_DEFAULT_NAME and name.isprintable():
        return name
    return f"{printable(name)[:LONGEST_DEFAULT_NAME]}~{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def _inputs_record(inputs: Inputs, case: Case, trials: int) -> RunInputs:
    """Return the record of the inputs. With several trials, it leaves out what holds only for the first."""
    record = inputs.record(case)
    if trials == 1 or record.condition is None:
        return record
    return replace(record, condition=replace(record.condition, trial=None, kicks=None, kicks_sha256=None))


def _shared_out(
    case: Case, trials: int, cluster_spec: ClusterSpec, stepping: Stepping, kept: ExitStack
) -> tuple[tuple[str, ...], Iterator[Result]]:
    began, cores = time.perf_counter(), case.threads or usable_cores()
    if cluster_spec.scheduler is None:
        cluster_spec = ClusterSpec(workers=min(cluster_spec.workers or cores, trials))
    threads = max(1, cores // cluster_spec.local_workers) if cluster_spec.scheduler is None else case.threads or 1
    setting = Setting("", case.trial.perturbation, case.perturbed, case.steps, float(case.adapt))
    job = Trials.of(case, [setting], trials, case.trial.seed, keeps_spikes=True, threads=threads)
    stepping.compile_seconds = time.perf_counter() - began
    began = time.perf_counter()
    campaign = kept.enter_context(open_campaign(job.identity(case), cluster_spec, case.progress))
    campaign.run(job, trials, "trials")
    stepping.step_seconds = time.perf_counter() - began
    stepping.threads = threads
    stepping.campaign = campaign.record()
    return job.layout.labels.roles, (campaign[trial] for trial in range(trials))


def _in_turn(case: Case, trials: int, stepping: Stepping) -> tuple[tuple[str, ...], Iterator[Result]]:
    if case.model:
        require_its_source(case)
    runner = Runner(case, stepping.engine)
    stepping.threads = runner.threads
    stepping.compile_seconds = runner.compile_seconds

    def run(number: int) -> Result:
        own = case.under(replace(case.trial, number=number))
        runner.stimuli = [own.writes]
        current = runner if not number or runner.name in COMPILED_ENGINES else Runner(own, runner.name)
        recording = concatenate([each[0] for each in current.run()])
        stepping.step_seconds += current.step_seconds[-1]
        return spike_arrays(recording, kicks_of(own.writes))

    return runner.roles, map(run, range(trials))
