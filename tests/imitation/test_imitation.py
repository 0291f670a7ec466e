"""The imitation of a GPU refuses what a real one would, so the tests that run on it can fail."""

from functools import partial
from types import SimpleNamespace

import pytest
import torch

import flylock
from fly_core.engines.cuda.graphs import capture
from imitation.counts import LAUNCHES, STEPS, SYNCHRONISATIONS
from imitation.graphs import CaptureError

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


def counted(imitation, work):
    before = imitation.counts.copy()
    work()
    return imitation.counts - before


@pytest.mark.parametrize(
    ("work", "launches", "synchronisations"),
    [
        (lambda x: x[1:].view(2, 1).shape, 0, 0),
        (lambda x: (x + 1).mul_(2), 2, 0),
        (lambda x: float(x.max()), 1, 1),
        (lambda x: x.nonzero().cpu().numpy(), 2, 2),
        (lambda x: x.copy_(torch.ones(3)), 1, 1),
        (lambda x: torch.tensor([1, 2], device="cuda").double(), 2, 1),
        (lambda x: torch.ones(3) + 1, 0, 0),
    ],
)
def test_launches_and_synchronisations_are_counted(imitation, work, launches, synchronisations):
    x = torch.ones(3, device="cuda")
    counts = counted(imitation, lambda: work(x))
    assert counts[LAUNCHES] == launches
    assert counts[SYNCHRONISATIONS] == synchronisations


def test_a_graph_launches_ten_blocks_at_once(imitation):
    weights = flylock.compile_fly("demo:300", adapt=True)
    engines = [flylock.new_engine(weights, graphs=graphs) for graphs in (False, True)]
    eager, graphs = (counted(imitation, partial(engine.advance, 11 * 19)) for engine in engines)
    assert eager[STEPS] == graphs[STEPS] == 11 * 19
    assert eager[LAUNCHES] - graphs[LAUNCHES] == 3 * 11 - 2
    assert eager[SYNCHRONISATIONS] == graphs[SYNCHRONISATIONS] == 4
