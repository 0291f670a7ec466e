"""The merged model on a GPU."""

import pytest
from conftest import REAL_GPU
from helpers import assert_equal_batches, slow

import flylock
from flylock import Write

pytestmark = pytest.mark.usefixtures("gpu")


@pytest.mark.parametrize("engine", ["fused", slow("stock")])
def test_real_levels_give_the_cpus_bits(commanded, engine):
    weights = flylock.compile_fly(commanded[0], ["type:A", "id:10"], host="tiny")
    stimuli = [[Write(0, "type:A", 14 + 2047 / 2048), Write(3, "left", 1 / 2048), Write(39, "id:10", 7.3125)]]
    batches = flylock.new_batch(weights, 1, engine, device="cuda"), flylock.new_batch(weights, 1, device="cpu")
    assert assert_equal_batches(*batches, 40, stimuli) > [0]
    for batch in batches:
        batch.restore([batches[1].snapshot(0)])
    assert_equal_batches(*batches, 5)


def test_the_engine_answers_as_on_the_cpu_and_takes_its_states(commanded):
    weights = flylock.compile_fly(commanded[0], host="tiny")
    on_gpu, on_cpu = (flylock.MergedEngine(weights, device=device) for device in ("cuda", "cpu"))
    on_cpu.read("The fly is")
    on_gpu.restore_host(on_cpu.snapshot_host())
    assert on_gpu.host.device.type == "cuda"
    assert on_gpu.report(" in air.").unclipped == pytest.approx(on_cpu.report(" in air.").unclipped, abs=0.02)
    assert on_gpu.logits() == pytest.approx(on_cpu.logits(), abs=1e-3)


@pytest.mark.parametrize("family", [slow("qwen"), slow("llama")])
def test_the_checks_of_the_merged_model_pass(commanded, hosts, family, monkeypatch):
    if not REAL_GPU:
        monkeypatch.setattr("oracles.merged.hosted.STEPS_BETWEEN", 6)
    result = flylock.verify(
        *commanded, host=hosts[family], ms=6, only=["lockstep", "checkpoint", "merged", "text", "bridge"]
    )
    assert (result.passed, result.device["name"]) == (True, "cuda"), result.checks
