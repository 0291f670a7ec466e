"""The imitation of a GPU refuses what a real one would, so the tests that run on it can fail."""

from types import SimpleNamespace

import pytest
import torch
from imitation.graphs import CaptureError

import flylock
from fly_core.engines.cuda.graphs import capture

pytestmark = pytest.mark.usefixtures("imitation")

FORBIDDEN = {
    "a host read": [
        lambda state: state.x.sum().item(),
        lambda state: state.x.tolist(),
        lambda state: bool(state.x.any()),
        lambda state: state.x.equal(state.x),
        lambda state: state.x.cpu(),
    ],
    "a data-dependent shape": [
        lambda state: state.x.nonzero(),
        lambda state: state.x[state.x > 0],
        lambda state: state.x.repeat_interleave(state.x.long()),
        lambda state: state.x.unique(),
    ],
    "rebound": [lambda state: setattr(state, "x", state.x + 1), lambda state: setattr(state, "x", (state.x + 1)[:2])],
    "a copy between devices": [
        lambda state: state.x.copy_(torch.ones(3)),
        lambda state: state.x.add_(torch.tensor([1.0, 2, 3], device="cuda")),
    ],
    "synchronize": [lambda state: torch.cuda.synchronize()],
}


@pytest.mark.parametrize(("cause", "step"), [(cause, step) for cause, steps in FORBIDDEN.items() for step in steps])
def test_a_capture_refuses(cause, step):
    state = SimpleNamespace(x=torch.ones(3, device="cuda"))
    with pytest.raises(CaptureError, match=cause):
        capture([lambda: step(state)])


def test_a_replay_uses_the_captured_addresses_and_python_values():
    state = SimpleNamespace(x=torch.zeros(3, device="cuda"), amount=1)
    (replay,), _ = capture([lambda: state.x.copy_(state.x * 2 + state.amount)])
    assert state.x.tolist() == [1, 1, 1]  # from the warm-up, and not from the capture
    captured, state.x, state.amount = state.x, state.x.clone(), 100
    replay()
    assert (captured.tolist(), state.x.tolist()) == ([3, 3, 3], [1, 1, 1])


def test_tensors_on_two_devices_do_not_mix():
    remote = torch.ones(3).to("cuda")
    with pytest.raises(RuntimeError, match="two devices"):
        remote[1:] + torch.ones(2)
    with pytest.raises(TypeError, match="numpy"):
        (remote * 2).numpy()
    remote.cpu().zero_()
    assert remote.tolist() == [1, 1, 1]


def test_a_kernel_that_leaves_its_buffer_is_caught():
    batch = flylock.new_batch(flylock.compile_fly("demo:300", adapt=True), 1, graphs=False)
    cells = batch._stepper.cells
    batch._stepper.cells = cells._replace(slow=cells.slow[:, :300].contiguous())
    with pytest.raises(Exception, match="out of bounds"):
        batch.advance(1)


def test_a_graph_launches_ten_blocks_at_once(imitation):
    weights, launches = flylock.compile_fly("demo:300", adapt=True), []
    for graphs in (False, True):
        engine = flylock.new_engine(weights, graphs=graphs)
        before = imitation.launches
        engine.advance(11 * 19)
        launches.append(imitation.launches - before)
    assert launches == [3 * 11, 2]
