"""A short run under PyTorch's profiler, which counts launches and can be saved as a trace."""

import re
from dataclasses import replace
from pathlib import Path

from flylock.benchmark.workloads import Workload
from oracles.case import Case

PROFILED_STEPS = {"fused": 1900, "stock": 10}
LAUNCH_CALL = re.compile(r"cu(da)?(Graph)?Launch")  # cudaLaunchKernel, cuLaunchKernelEx, cudaGraphLaunch


def profile(case: Case, workload: Workload, trace: Path | None) -> tuple[float | None, float | None]:
    """Return the CPU's launches and the GPU's operations per step, each None if the profiler saw none."""
    from torch import profiler
    from torch.autograd import DeviceType

    steps = workload.steps[: PROFILED_STEPS[workload.row.engine]]
    runner = replace(workload, steps=steps).runner(case)
    list(runner.run())  # as a warm-up
    assert runner.start
    runner.batch.restore([runner.start] * workload.row.flies)
    activities = [profiler.ProfilerActivity.CPU]
    if workload.row.device == "cuda":
        activities.append(profiler.ProfilerActivity.CUDA)
    with profiler.profile(activities=activities) as recorded:
        while runner.batch.step < steps.stop:
            with profiler.record_function(f"from step {runner.batch.step}"):
                runner.batch.follow(runner.stimuli, steps.stop)
    if trace:
        recorded.export_chrome_trace(str(trace))
    events = [event for event in recorded.events() if not event.name.startswith("from step")]
    launches = sum(bool(LAUNCH_CALL.match(event.name)) for event in events)
    operations = sum(event.device_type == DeviceType.CUDA for event in events)
    return launches / len(steps) or None, operations / len(steps) or None
