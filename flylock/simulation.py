"""One run on one engine."""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flylock.engines import Runner, check_engine_name
from flylock.inputs import DEFAULT_MS, Inputs
from flylock.outputs import OutputFolder
from flylock.run_files import RunFiles
from flylock.versions import versions
from oracles.case import Progress
from reports.results import write_json

VERSION = 1


@dataclass(frozen=True)
class Simulation:
    """A finished run. `record` is what run.json holds."""

    folder: Path
    spikes: int
    step_seconds: float
    record: dict[str, Any]

    def spike_table(self) -> pa.Table:
        """The columns `step` and `id`, both 64-bit integers."""
        return pq.read_table(self.folder / "spikes.parquet")


def simulate(
    connectome: str | Path = "demo",
    stimulus: str | Path | None = None,
    *,
    ms: float = DEFAULT_MS,
    adapt: bool = False,
    engine: str = "fused",
    threads: int | None = None,
    out: str | Path | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Simulation:
    """Run the model and write its spikes, rates, motor readout and raster to `out`, by default under runs/."""
    check_engine_name(engine)
    inputs = Inputs(connectome, stimulus, ms, adapt, threads)
    output = OutputFolder(out, "simulate", overwrite)
    began = time.perf_counter()
    with inputs.open(progress, cached=True) as case:
        load_seconds = time.perf_counter() - began
        inputs_record = inputs.record(case)
        runner = Runner(case, engine)
        if not np.array_equal(runner.ids, case.connectome.ids):
            raise RuntimeError("the loaders and the references read different neurons; `flylock verify` says which")
        with output.staging() as stage, ExitStack() as open_files:
            files = RunFiles(stage, case.connectome, runner.roles, case.steps, open_files)
            for recording in runner.run():
                files.add(recording)
                case.progress("stepping", recording.end_step, case.steps)
            case.progress("writing", 0, None)
            files.finish(f"{connectome} ({case.source.description}), {engine} engine")
            spikes, step_seconds = int(files.spike_counts.sum()), runner.step_seconds[0]
            record = {
                "format": "flylock.run",
                "version": VERSION,
                "engine": engine,
                "threads": runner.threads,
                "spikes": spikes,
                "active_neurons": int(np.count_nonzero(files.spike_counts)),
                "load_seconds": load_seconds + runner.load_seconds,
                "compile_seconds": runner.compile_seconds,
                "step_seconds": step_seconds,
                "inputs": inputs_record,
                "versions": versions(),
            }
            write_json(stage / "run.json", record)
    return Simulation(output.path, spikes, step_seconds, record)
