"""Stepping time on `flylock bench`'s workloads. Brian2 is left to that command, since it times itself."""

import pytest

from flylock import Status
from flylock.benchmark.workloads import Workloads, needed_checks, recorded_sha256, rows


@pytest.mark.parametrize("engine", ["fused", "stock", "float64"])
def test_stepping(benchmark, case, checked, engine):
    for name in needed_checks(engine, case.device):
        assert checked[name].status == Status.PASSED, checked[name].summary
    row = next(row for row in rows(case, engine, [1]) if row.mode != "eager")
    workload = Workloads(case, checked).of(row)
    runner = workload.runner(case)

    def step():
        assert recorded_sha256(runner.run(), runner.ids) == workload.spikes_sha256

    benchmark.extra_info |= {"row": str(row), "steps": len(workload.steps)}
    benchmark.pedantic(step, rounds=3, warmup_rounds=1)
