"""Stepping time on `flylock bench`'s workloads. Brian2 is left to that command, since it times itself."""

from dataclasses import replace

import pytest

from flylock import Status
from flylock.benchmark.workloads import NEEDED_CHECKS, recorded_sha256, workloads
from flylock.engines import Runner


@pytest.mark.parametrize("engine", ["fused", "stock", "float64"])
def test_stepping(benchmark, case, checked, engine):
    for name in NEEDED_CHECKS[engine]:
        assert checked[name].status == Status.PASSED, checked[name].summary
    workload = workloads(case, engine, checked)[0]
    runner = Runner(replace(case, steps=workload.steps.stop, threads=workload.threads), engine, start=workload.start)

    def step():
        assert recorded_sha256(runner.run(), runner.ids) == workload.spikes_sha256

    benchmark.extra_info["steps"] = len(workload.steps)
    benchmark.pedantic(step, rounds=3, warmup_rounds=1)
