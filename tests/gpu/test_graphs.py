"""What capturing must not disturb, for both engines."""

import gc

import pytest
import torch
from helpers import assert_equal_batches, slow

from fly_core.engines.state import resting_state
from flylock import FlyForCausalLM, Write, new_batch

pytestmark = pytest.mark.usefixtures("gpu")
ENGINES = ["fused", "stock"]


@pytest.fixture
def case(open_case, network):
    return open_case(*network, ms=5, adapt=True)


def state_tensors(batch):
    """Each has a row per fly."""
    if batch.engine == "fused":
        return list(batch._stepper.cells)
    return [batch._decoder.cache.heads(layer) for layer in range(3)]


def bits(tensor):
    return tensor.cpu().numpy().tobytes()


@pytest.mark.parametrize("engine", ENGINES)
def test_warm_up_and_capture_leave_the_state_as_it_was(case, engine):
    captured, uncaptured = (new_batch(case.weights, 2, engine, graphs=graphs) for graphs in (True, False))
    assert captured.capture_seconds > 0
    assert uncaptured.capture_seconds is None
    assert list(map(bits, state_tensors(captured))) == list(map(bits, state_tensors(uncaptured)))
    assert captured.snapshot(1).digest() == resting_state(case.weights.layout).digest()
    assert gc.isenabled()


@pytest.mark.parametrize("engine", ENGINES)
def test_a_restore_and_a_new_stimulus_reach_the_captured_buffers(case, engine):
    cpu, gpu = new_batch(case.weights, 1, device="cpu"), new_batch(case.weights, 1, engine)
    addresses = [tensor.data_ptr() for tensor in state_tensors(gpu)]
    for stimulus in ([], [Write(52, "type:B", 15), Write(52, "type:A", 0)]):
        for batch in (cpu, gpu):
            batch.restore([case.default_run.final])
        assert assert_equal_batches(cpu, gpu, 45, [stimulus])[0] > 0
    assert [tensor.data_ptr() for tensor in state_tensors(gpu)] == addresses


@pytest.mark.parametrize(
    ("engine", "graphs"), [("fused", False), ("fused", True), slow("stock", False), ("stock", True)]
)
def test_padded_rows_touch_no_live_fly_and_stay_as_they_are(case, engine, graphs):
    cpu, gpu = new_batch(case.weights, 3, device="cpu"), new_batch(case.weights, 4, engine, graphs=graphs)
    gpu.restore([case.default_run.final] * 4)
    for batch in (cpu, gpu):
        batch.restore([case.default_run.final] * 3)
    slow = state_tensors(gpu)[0] if engine == "fused" else state_tensors(gpu)[2][:, :203]
    slow[3].fill_(100 if engine == "fused" else 100 * 2.0**-56)  # far over the threshold
    padding = [bits(tensor[3]) for tensor in state_tensors(gpu)]
    stimuli = [[Write(51, "type:C", 15)], [Write(55, "type:B", 15)], []]
    assert min(assert_equal_batches(cpu, gpu, 44, stimuli)) > 0
    assert [bits(tensor[3]) for tensor in state_tensors(gpu)] == padding


def test_the_layers_choose_the_next_tick_on_the_device(case):
    gpu = new_batch(case.weights, 1, "stock")
    for _ in range(25):
        gpu._decoder.recorded.zero_()
        gpu._step()
    assert gpu._decoder.ticks.tolist() == [case.weights.layout.tick_token(25)]


@pytest.mark.parametrize("dense", [False, slow(True)])
def test_generate_gives_the_cpus_tokens_whatever_the_tf32_setting(case, dense):
    layout, usual = case.weights.layout, torch.get_float32_matmul_precision()
    prompt = torch.tensor([[layout.tokens.first("INIT"), layout.tick_token(0), layout.drive_token(1, 15)]])
    model = FlyForCausalLM(case.weights, dense=dense)
    expected = model.generate(prompt, max_new_tokens=40)
    assert expected.max() >= layout.tokens.first("SPIKE")
    logits = model(expected).logits
    torch.set_float32_matmul_precision("high")
    try:
        assert model.to("cuda").generate(prompt.to("cuda"), max_new_tokens=40).tolist() == expected.tolist()
        assert bits(model(expected.to("cuda")).logits) == bits(logits)
    finally:
        torch.set_float32_matmul_precision(usual)
