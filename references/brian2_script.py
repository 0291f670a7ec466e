"""Shiu et al.'s model in Brian2's C++ standalone mode. Runs as a process of its own, in the folder of job.npz."""

import os
import time
from typing import Any

import numpy as np


def main() -> None:
    began = time.perf_counter()
    import brian2 as b2

    job = np.load("job.npz")
    b2.set_device("cpp_standalone", build_on_run=False)
    b2.prefs.devices.cpp_standalone.extra_make_args_unix = [f"-j{min(os.cpu_count() or 1, 8)}"]
    b2.prefs.devices.cpp_standalone.openmp_threads = 0 if job["threads"] == 1 else int(job["threads"])
    b2.defaultclock.dt = step = 0.1 * b2.ms

    # u, g, theta and drive are in mV.
    neurons = b2.NeuronGroup(
        len(job["starts"]) - 1,
        """
        du/dt = (g - u) / (20 * ms) : 1 (unless refractory)
        dg/dt = -g / (5 * ms) : 1 (unless refractory)
        theta : 1
        drive : 1
        """,
        threshold="u > 7 + theta" if job["adapt"] else "u > 7",
        reset="u = 0; g = 0",
        refractory=2.2 * b2.ms,
        method="exact",
    )
    neurons.run_regularly("u += drive * int(not_refractory)", when="after_synapses")
    if job["adapt"]:
        recent = "int(timestep(t - lastspike, dt) <= 22)"
        neurons.run_regularly(f"theta = exp(-0.1 / 200) * theta + (1 - exp(-0.1 / 200)) * 16 * {recent}", when="start")
    spikes = b2.SpikeMonitor(neurons)
    network = b2.Network(neurons, spikes)

    def connect(source: Any, effect: str, pre: np.ndarray, post: np.ndarray, weights: np.ndarray, **delay: Any) -> None:
        if len(pre):
            synapses = b2.Synapses(source, neurons, "w : 1", on_pre=effect, **delay)
            synapses.connect(i=pre, j=post)
            synapses.w = weights
            network.add(synapses)

    senders = np.arange(len(neurons), dtype=np.int32).repeat(np.diff(job["starts"]))
    weights = job["synapses"] * (0.275 * float(job["scale"]))
    connect(neurons, "g_post += w", senders, job["receivers"], weights, delay=1.8 * b2.ms)
    del senders, weights
    if len(job["switches"]):
        switches = b2.SpikeGeneratorGroup(int(job["switches"].max()) + 1, job["switches"], job["switch_steps"] * step)
        network.add(switches)
        connect(switches, "drive_post += w", job["switch_pre"], job["switch_post"], job["switch_mv"])
    watched = None
    if job["watch"] >= 0:
        watched = b2.StateMonitor(neurons, "u", [int(job["watch"])], when="before_thresholds")
        network.add(watched)

    network.run(int(job["steps"]) * step, namespace={})
    b2.device.build(directory="build", run=False)
    compile_seconds = time.perf_counter() - began
    step_seconds = []
    for _ in range(job["repeats"]):
        began = time.perf_counter()
        b2.device.run(with_output=False)
        step_seconds.append(b2.device._last_run_time)
    np.savez(
        "result.npz",
        steps=np.rint(spikes.t_[:] / float(step)).astype(np.int64),
        neurons=spikes.i[:],
        seconds=[compile_seconds, time.perf_counter() - began - step_seconds[-1], *step_seconds],
        end_step=round(float(b2.defaultclock.t / step)),
        trace=[] if watched is None else watched.u[0],
        version=b2.__version__,
    )


if __name__ == "__main__":
    main()
