"""Runs an experiment in Brian2, whose global state and memory stay in another process."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from references.experiment import Experiment


class Brian2Error(RuntimeError):
    """Brian2 could not be imported, built or run."""


@dataclass
class Brian2Result:
    spike_steps: np.ndarray
    spike_neurons: np.ndarray
    trace: np.ndarray  # the watched neuron's u, as each step's threshold sees it
    compile_seconds: float  # generating and building the C++
    start_seconds: float  # the built program's time outside its stepping loop
    step_seconds: list[float]  # by repeat, from Brian2's own clock
    version: str


def run_brian2(
    experiment: Experiment, steps: int, *, threads: int = 1, repeats: int = 1, watch: int = -1
) -> Brian2Result:
    synapses = experiment.network.synapses
    with tempfile.TemporaryDirectory(prefix="flylock-brian2-") as folder:
        job = {"starts": synapses.indptr, "receivers": synapses.indices, "synapses": synapses.data}
        job |= {"scale": experiment.network.scale, "adapt": experiment.adapt, **_switches(experiment, steps)}
        np.savez(Path(folder, "job.npz"), steps=steps, threads=threads, repeats=repeats, watch=watch, **job)
        command = [sys.executable, "-P", str(Path(__file__).with_name("brian2_script.py"))]
        process = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        if process.returncode or not Path(folder, "result.npz").exists():
            last_words = "".join(process.stderr.strip().splitlines()[-1:]) or f"exit status {process.returncode}"
            raise Brian2Error(f"Brian2 did not run (it needs a C++ compiler and make): {last_words[:400]}")
        with np.load(Path(folder, "result.npz")) as result:
            if result["end_step"] != steps:
                raise Brian2Error(f"Brian2 stopped at step {result['end_step']} of {steps}")
            order = np.lexsort((result["neurons"], result["steps"]))
            compiling, starting, *stepping = result["seconds"].tolist()
            spikes = result["steps"][order], result["neurons"][order]
            return Brian2Result(*spikes, result["trace"], compiling, starting, stepping, str(result["version"]))


def _switches(experiment: Experiment, steps: int) -> dict[str, np.ndarray]:
    """The stimulus as spikes of one source per (target, change of level), wired to add that change to the drive."""
    levels: dict[str, float] = dict.fromkeys(experiment.targets, 0)
    sources: dict[tuple[str, float], int] = {}
    events = []
    for step in sorted(step for step in experiment.changes if step < steps):
        for name, level in experiment.changes[step].items():
            events.append((sources.setdefault((name, level - levels[name]), len(sources)), step))
            levels[name] = level
    wires = [
        (source, member, change * mv)
        for (name, change), source in sources.items()
        for member, mv in zip(*experiment.targets[name], strict=True)
    ]
    switches, switch_steps = np.array(events, np.int64).reshape(-1, 2).T
    pre, post, mv = np.array(wires).reshape(-1, 3).T
    wiring = {"switch_pre": pre.astype(np.int32), "switch_post": post.astype(np.int32), "switch_mv": mv}
    return {"switches": switches, "switch_steps": switch_steps, **wiring}
