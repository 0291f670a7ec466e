"""No cast rounds the fly's weights, and weights that were rounded elsewhere are refused."""

import copy
import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

import flylock
from fly_core.compiler.narrowing import LIFTS, LOGITS
from fly_core.compiler.weights import arrays_of
from flylock import FlyForCausalLM, InexactDeviceError, InputError, MergedEngine, MergedForCausalLM, WeightsError
from properties.networks import write_network

NARROW = [torch.bfloat16, torch.float16]
CASTS = {
    "to": lambda model: model.to(torch.bfloat16),
    "to and back": lambda model: model.to(torch.bfloat16).float(),
    "to a device": lambda model: model.to("cpu", dtype=torch.float16),
    "like a tensor": lambda model: model.to(torch.ones(1, dtype=torch.bfloat16)),
    "half": lambda model: model.half(),
    "bfloat16": lambda model: model.bfloat16(),
    "double": lambda model: model.double(),
    "type": lambda model: model.type(torch.float16),
    "a parent": lambda model: nn.Sequential(nn.Linear(1, 1), model).bfloat16(),
    "each part": lambda model: [module.half() for module in model.modules()],
}
MODELS = {
    "sparse": FlyForCausalLM,
    "dense": lambda weights: FlyForCausalLM(weights, dense=True),
    "merged": MergedForCausalLM,
    "merged in bf16": lambda weights: MergedForCausalLM(weights, dtype="bfloat16"),
}


@pytest.fixture(scope="module")
def weights(commanded):
    return flylock.compile_fly(commanded[0], host="tiny")


def bits(model):
    tensors = dict(model.named_parameters()) | dict(model.named_buffers())
    return {name: (each.dtype, each.double().numpy().tobytes()) for name, each in tensors.items()}


def tick(model):
    return model(torch.tensor([[model.layout.tick_token(0)]])).logits


def rounded(weights, dtype, names=None):
    tensors = copy.deepcopy(weights.tensors)
    for name in names or tensors:
        values = arrays_of(tensors[name])[-1]
        values[...] = torch.from_numpy(values).to(dtype).float().numpy()
    return replace(weights, tensors=tensors)


@pytest.mark.parametrize("kind", MODELS)
def test_no_cast_changes_a_bit(weights, kind):
    model = MODELS[kind](weights)
    expected, logits = bits(model), tick(model)
    for name, cast in CASTS.items():
        cast(model)
        assert bits(model) == expected, name
    assert torch.equal(tick(model), logits)
    assert model.export_weights().digest() == weights.digest()


def test_a_cast_still_moves_the_model_and_casts_its_neighbours(weights):
    model, neighbour = MergedForCausalLM(weights), nn.Linear(1, 1)
    nn.Sequential(model, neighbour).to("meta", torch.bfloat16)
    assert {(each.device.type, each.dtype) for each in model.parameters()} == {("meta", torch.float32)}
    assert neighbour.weight.dtype == torch.bfloat16


def test_an_engines_host_keeps_its_bits_too(weights):
    host = MergedEngine(weights).host
    expected = bits(host)
    assert bits(host.half()) == expected


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_is_kept_and_moved_by_itself(weights, clone):
    model = FlyForCausalLM(weights)
    other = clone(model)
    assert bits(other.half()) == bits(model)
    assert other.to("meta").device.type == "meta"
    assert model.device.type == "cpu"


def test_a_dropped_model_is_freed_at_once(weights):
    gc.disable()
    try:
        layer = weakref.ref(FlyForCausalLM(weights).layers[0])
        assert layer() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("dtype", NARROW)
@pytest.mark.parametrize("kind", ["sparse", "merged"])
def test_a_rounded_state_dict_is_refused_and_nothing_of_it_is_loaded(weights, kind, dtype):
    parent = nn.Sequential(MODELS[kind](weights))
    expected, state = bits(parent), parent.state_dict()
    narrow = {name: each.to(dtype) if each.is_floating_point() else each for name, each in state.items()}
    with pytest.raises(InputError, match=f"is {dtype} in this state dict"):
        parent.load_state_dict(narrow)
    with pytest.raises(WeightsError, match="have been rounded"):
        parent.load_state_dict({name: each.to(state[name].dtype) for name, each in narrow.items()})
    assert bits(parent) == expected


def test_a_state_dict_whose_host_alone_has_16_bits_loads(weights):
    model = MergedForCausalLM(weights)
    state = MergedForCausalLM(weights, dtype="bfloat16").state_dict()
    assert torch.bfloat16 in {each.dtype for each in state.values()}
    model.load_state_dict(state)
    assert model.export_weights().digest() == weights.digest()


@pytest.mark.parametrize("kind", ["sparse", "merged"])
def test_weights_that_were_cast_one_by_one_are_refused(weights, kind):
    model = MODELS[kind](weights)
    for dtype, error in ((torch.bfloat16, InexactDeviceError), (torch.float32, WeightsError)):
        for parameter in model.parameters():
            parameter.data = parameter.data.to(dtype)
        for use in (tick, type(model).export_weights):
            with pytest.raises(error, match="exact only in float32"):
                use(model)


@pytest.mark.parametrize("dtype", NARROW)
@pytest.mark.parametrize("names", [None, [LIFTS], [LOGITS]])
def test_no_engine_or_model_takes_rounded_weights(weights, dtype, names):
    makers = [flylock.FusedEngine, flylock.StockEngine, MergedEngine, FlyForCausalLM, MergedForCausalLM]
    for make in makers:
        with pytest.raises(WeightsError, match="have been rounded"):
            make(rounded(weights, dtype, names))


def test_a_rounded_checkpoint_does_not_load_as_a_model_and_is_still_audited(commanded):
    folder = flylock.build(*commanded, out="model")
    flylock.save_checkpoint(rounded(flylock.load_checkpoint(folder), torch.bfloat16), folder)
    with pytest.raises(WeightsError, match="have been rounded"):
        FlyForCausalLM.from_pretrained(folder)
    assert "wrong weight layers." in flylock.audit(folder)["wiring"].reason


def test_round_numbers_that_a_user_chose_are_stepped(tmp_path):
    folder, _ = write_network(tmp_path, [[1, "A", "L", "gaba"]], [[1, 1, 1]], [])
    weights = flylock.compile_fly(folder, ["type:A"])
    shape = weights.layout.layers[2]
    for name, lift in (("slow", 16), ("fast", 2)):
        weights.tensors[LIFTS][shape.first_value + shape.heads[name]] = np.float32(lift)
    for engine in (flylock.FusedEngine(weights), flylock.StockEngine(weights)):
        engine.drive("type:A", 15)
        assert len(engine.advance(100).spike_steps)


def test_a_shallow_copy_outlives_its_model():
    model = copy.copy(flylock.FlyForCausalLM(flylock.compile_fly("demo:300")))
    assert model.to(torch.bfloat16) is model
    assert model.dtype == torch.float32
