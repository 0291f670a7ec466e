"""A GPU that errs is refused before it gives any result."""

from pathlib import Path

import pytest
import torch
from helpers import after

import flylock
from fly_core.engines.cuda import first_use
from fly_core.model import causal_lm
from flylock import DeviceError, InexactDeviceError
from oracles.neurons import cuda


@pytest.fixture(autouse=True)
def untried(monkeypatch):
    monkeypatch.setattr(first_use, "_trusted", set())


def leak_one_bit_off(monkeypatch):
    from fly_core.engines.cuda.stepper import Stepper

    def change(_, stepper, *rest):
        stepper._numbers.view(torch.int32)[1].add_(1)

    after(monkeypatch, Stepper, "__init__", change)


def test_a_kernel_that_is_one_bit_off_gives_no_result(gpu, monkeypatch, flylock_):
    leak_one_bit_off(monkeypatch)
    for _ in range(2):  # a failure is not remembered as a pass
        status, text = flylock_("simulate")
        assert (status, "failed its first-use test" in text, list(Path().iterdir())) == (3, True, [])
    status, text = flylock_("verify", "--only", "lockstep", "--only", "cuda")
    assert (status, text.count("first-use") >= 2) == (1, True)
    assert flylock_("simulate", "--device", "cpu")[0] == 0


def test_a_fused_multiply_add_is_refused(imitation, monkeypatch):
    import triton.language as tl

    from fly_core.engines.cuda import kernels

    def contracted(state, arrived, lift, rate):
        return state + (arrived.to(tl.float64) * lift.to(tl.float64) - state.to(tl.float64)).to(tl.float32) * rate

    monkeypatch.setattr(kernels, "_leak", contracted)
    with pytest.raises(InexactDeviceError, match="first-use"):
        flylock.new_engine(flylock.compile_fly("demo:300"))


def test_layers_that_round_differently_are_refused_outside_an_engine_too(imitation, monkeypatch):
    """The imitation's sigmoid is one bit off, which only widening mends."""
    model = flylock.FlyForCausalLM(flylock.compile_fly("demo:300")).to("cuda")
    tokens = torch.tensor([[1]], device="cuda")
    with monkeypatch.context() as patch:
        patch.setattr(causal_lm, "check_device", lambda *_: frozenset())
        with pytest.raises(InexactDeviceError, match="first-use"):
            model(tokens)
    assert model.widened_on(tokens.device) == {"sigmoid"}


def test_a_gpu_that_cannot_build_the_kernels_names_the_way_out(gpu, monkeypatch):
    from fly_core.engines.cuda.stepper import Stepper

    monkeypatch.setattr(cuda, "COMPILED_ENGINES", ("fused",))

    def without_a_compiler(*_):
        raise RuntimeError("Failed to find C compiler")

    monkeypatch.setattr(Stepper, "run", without_a_compiler)
    with pytest.raises(DeviceError, match=r"C compiler.*--device cpu"):
        flylock.new_engine(flylock.compile_fly("demo:300"))
    result = flylock.verify("demo:300", ms=1, only="cuda")["cuda"]
    assert result.status == "not run"
    assert "in without_a_compiler" in result.figures["traceback"]


def test_tritons_interpreter_does_not_pass_for_a_gpu(gpu, monkeypatch, flylock_):
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    status, text = flylock_("verify", "--only", "cuda")
    assert (status, "TRITON_INTERPRET" in text) == (3, True)
