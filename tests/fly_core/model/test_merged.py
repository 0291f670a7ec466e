"""The merged model and its engine."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import assert_equal_steps
from transformers import AutoModelForCausalLM
from transformers.models.llama.modeling_llama import LlamaDecoderLayer
from transformers.models.qwen3_5.modeling_qwen3_5 import Qwen3_5DecoderLayer

import flylock
from fly_core.compiler.coupling import couple, norm_names
from fly_core.hosts import reader
from fly_core.hosts.words import MOVES
from flylock import (
    FusedEngine,
    HostState,
    InputError,
    MergedEngine,
    MergedForCausalLM,
    StockEngine,
    WeightsError,
    Write,
)
from oracles.merged.prompts import aimed_residuals
from references.blueprints import bridge
from references.readers.host import BaseModel

TEXT = "The fly is on the floor, 12 mm from the sugar"


@pytest.fixture(scope="module", params=["qwen", "llama"])
def weights(request, commanded, hosts):
    return flylock.compile_fly(commanded[0], ["type:A", "type:B", "id:10"], host=hosts[request.param])


@pytest.fixture(scope="module")
def model(weights):
    return MergedForCausalLM(weights)


@pytest.fixture
def engine(weights, model):
    return MergedEngine(weights, host=model.host)


def tokens_of(model, *texts):
    return torch.tensor([model.host.files.encode(text) for text in texts])


def test_the_layers_are_stock_and_the_hosts_matrices_are_held_once_without_padding(model, weights):
    own = LlamaDecoderLayer if model.layout.host.family == "llama" else Qwen3_5DecoderLayer
    assert {type(layer) for layer in model.host_layers} == {own}
    assert [type(layer) for layer in model.fly.stack] == [Qwen3_5DecoderLayer] * 4
    matrices = {each.data_ptr(): each.numel() for each in model.parameters() if each.dim() == 2}
    assert sum(matrices.values()) == sum(each.numel() for each in weights.host.tensors().values() if each.dim() == 2)
    assert all(model.layout.width not in each.shape for each in model.host_layers.parameters())


def test_on_text_the_fast_path_has_the_bits_of_the_base_model(model, engine):
    base, tokens = (
        AutoModelForCausalLM.from_pretrained(model.host.files.folder, dtype=torch.float32),
        tokens_of(model, TEXT),
    )
    expected, found, words = base(tokens).logits, model(tokens).logits, model.layout.host.vocabulary
    assert torch.equal(found[..., :words], expected)
    assert (found[..., words:] == -math.inf).all()
    engine.read(TEXT)
    assert engine.logits().tobytes() == base(tokens, logits_to_keep=1).logits.detach().numpy().tobytes()


def test_the_users_settings_change_no_bit(model):
    tokens = tokens_of(model, TEXT + "):")
    expected = [model(tokens, full=full).logits for full in (False, True)]
    with torch.autocast("cpu"):
        assert all(torch.equal(model(tokens, full=bool(full)).logits, each) for full, each in enumerate(expected))


def test_a_large_host_stays_in_16_bits_and_computes_in_32(model, weights, monkeypatch):
    monkeypatch.setattr(reader, "MOST_PARAMETERS_COPIED", 0)
    monkeypatch.setitem(reader.BLOCK_ELEMENTS, "cpu", 1000)
    narrow, tokens = MergedForCausalLM(weights), tokens_of(model, TEXT)
    assert {each.dtype for each in narrow.parameters() if each.dim() == 2} == {torch.bfloat16}
    for full in (False, True):
        found, expected = (each(tokens, full=full).logits[..., :300] for each in (narrow, model))
        assert (found - expected).abs().max() < 1e-4
    assert not narrow.export_weights().host.edits


def test_in_bf16_the_host_rounds_as_its_base_does(weights):
    model = MergedForCausalLM(weights, dtype=torch.bfloat16)
    base, tokens = (
        AutoModelForCausalLM.from_pretrained(weights.host.folder, dtype=torch.bfloat16),
        tokens_of(model, TEXT),
    )
    assert torch.equal(model(tokens).logits[..., : model.layout.host.vocabulary], base(tokens).logits.float())
    assert len(MergedEngine(weights, host=model.host).report(TEXT).levels) == 7
    with pytest.raises(flylock.InexactDeviceError, match="only in float32"):
        model(tokens, full=True)


def test_generate_prints_a_word_after_say_and_simulates_after_a_tick(model, engine):
    layout = model.layout
    engine.drive("sugar", 15)
    engine.advance(300)
    assert engine.senses() == {"taste": "sweet", "proboscis": "folded", "antennae": "free", "wings": "still"}
    model.restore(cache := model.new_cache(), engine.snapshot())
    prompt = torch.tensor([[*model.host.files.encode(" taste"), layout.say_token("taste")]])
    assert model.tokenizer.decode(model.generate(prompt, cache=cache, max_new_tokens=1)[0, -1:]) == " sweet"

    model.restore(cache := model.new_cache(), engine.snapshot())
    stream = model.generate(torch.tensor([[layout.tick_token(300)]]), cache=cache, max_new_tokens=70)[0].tolist()
    steps = sum(token in layout.tokens["TICK"] for token in stream) - 1
    spikes = [token - layout.tokens.first("SPIKE") for token in stream if token in layout.tokens["SPIKE"]]
    assert spikes == engine.advance(steps).spike_neurons.tolist() != []


def test_only_the_last_report_of_each_row_counts(model, engine):
    texts = " the floor): the air): the", " the floor): the air the the", " the floor the the air the the"
    cache = model.new_cache(3)
    drive = torch.full((3, 1), model.layout.drive_token(model.layout.labels.register_indices["fly"], 7))
    for part in torch.cat([drive, tokens_of(model, *texts)], dim=1).split(5, dim=1):
        model(part, cache=cache, logits_to_keep=1)
    (registers, unclipped), unread = model.levels(cache), engine.snapshot_host()
    for row, text in enumerate(texts[:2]):
        engine.restore_host(unread)
        assert engine.read(text).unclipped == pytest.approx(unclipped[row], abs=0.02)
    assert (engine.read(texts[2]), registers[2].sum()) == (None, 7)


@pytest.mark.parametrize("full", [False, True])
def test_logits_to_keep_and_the_size_of_a_chunk_change_nothing(model, engine, monkeypatch, full):
    tokens = torch.tensor([[*engine.report_tokens("")[-18:], model.layout.tick_token(0)]])
    whole = model(tokens, full=full).logits
    monkeypatch.setattr("fly_core.model.merged.STREAM_ELEMENTS", 4 * model.layout.width)
    kept = model(tokens, full=full, logits_to_keep=11).logits
    assert kept.shape[1] == 11
    assert torch.allclose(kept.log_softmax(-1).clamp(min=-50), whole[:, -11:].log_softmax(-1).clamp(min=-50), atol=1e-3)


def test_the_levels_follow_the_table(weights):
    """With each move word's row on a dim of its own, the normed residual is the logits."""
    gains = dict.fromkeys(norm_names(weights.layout), np.ones(8))
    coupling = couple(weights.layout, gains, np.eye(len(MOVES), dtype=np.float32), None)
    logits = {
        "forward": 4.0,
        "left": 4.25,
        "right": 1,
        "back": 5.75,
        "jump": 5.625,
        "fly": 4.5,
        "groom": 1.125,
        "stop": 1,
    }
    expected = {"forward": 10, "left": 200, "right": -216, "back": 8, "jump": 8, "fly": 8, "groom": -8}
    assert coupling.unclipped_levels(np.array([logits[word] for word in MOVES])).tolist() == list(expected.values())
    assert bridge.unclipped_levels(logits, bridge.Numbers.of(None)) == expected


def test_the_aimed_residuals_give_every_command_a_real_level(engine):
    residuals = aimed_residuals(BaseModel(engine.host.files.folder), bridge.Numbers.of(None))
    levels = [engine.answer(each).levels[command] for command, each in zip(bridge.FIT, residuals, strict=True)]
    assert all(5 < level < 15 for level in levels)
    assert sum(level % 1 > 0 for level in levels) == 7


def test_real_levels_give_the_same_bits_on_both_engines_with_a_host_or_without(weights, commanded, open_case):
    case = open_case(*commanded, ms=6)
    writes = [Write(0, "type:A", 14 + 2047 / 2048), Write(0, "type:B", 1 / 2048), Write(3, "id:10", 7.3125)]
    case = replace(case, writes=writes)
    assert assert_equal_steps(
        case, StockEngine(weights), FusedEngine(flylock.compile_fly(commanded[0], weights.layout.labels.registers)), 45
    )


def test_the_host_and_the_fly_are_saved_and_restored_apart(engine, weights):
    engine.read(TEXT)
    engine.snapshot_host().save("host.safetensors")
    expected, rest = engine.report("").unclipped, engine.snapshot()
    engine.drive("sugar", 15)
    engine.advance(300)
    other = MergedEngine(weights)
    other.restore_host(HostState.load("host.safetensors"))
    assert other.report("").unclipped.tobytes() == expected.tobytes()
    host = engine.snapshot_host().digest()
    engine.restore(rest)
    assert (engine.snapshot_host().digest(), engine.senses()["taste"]) == (host, "nothing")


def test_another_hosts_state_and_a_damaged_one_are_refused(engine, commanded, tmp_path):
    engine.read(TEXT)
    engine.snapshot_host().save(path := tmp_path / "host")
    with pytest.raises(InputError, match="not the state of this host"):
        MergedEngine(flylock.compile_fly(commanded[0], host="tiny")).restore_host(HostState.load(path))
    with pytest.raises(InputError, match="its format is not"):
        flylock.State.load(path)
    path.write_bytes(path.read_bytes()[:-1] + b"\x55")
    with pytest.raises(InputError, match="damaged"):
        HostState.load(path)


def test_bad_input_is_refused_and_loses_nothing(model, engine):
    layout = model.layout
    engine.read(TEXT)
    before = engine.snapshot_host().digest()
    for tokens, cause in (
        ([1, layout.tick_token(0)], "nor a SAY"),
        ([-1], "nor a SAY"),
        ([1] * 17_000, "limit of 16,384"),
    ):
        with pytest.raises(InputError, match=cause):
            engine.read(tokens)
    assert engine.snapshot_host().digest() == before

    model(torch.tensor([[1]]), cache=(cache := model.new_cache()))
    before = cache.host.snapshot().digest(), cache.get_seq_length()
    for full in (False, True):
        for tokens, cause in (([layout.tokens.size], "each from 0"), ([layout.tick_token(0), *[1] * 17_000], "limit")):
            with pytest.raises(InputError, match=cause):
                model(torch.tensor([tokens]), cache=cache, full=full)
    assert (cache.host.snapshot().digest(), cache.get_seq_length()) == before
    with pytest.raises(InputError, match="same places"):
        model(torch.tensor([[1], [layout.tick_token(0)]]))
    with pytest.raises(InputError, match="one stream"):
        model(torch.tensor([[1], [1]]), full=True)
    with pytest.raises(InputError, match="text needs the host"):
        model.fly(torch.tensor([[1]]))
    with pytest.raises(InputError, match="no host"):
        MergedEngine(flylock.compile_fly("demo:300"))


def test_an_edited_gain_reaches_the_full_forward_and_is_refused_by_the_fast_path(weights, model):
    name, tokens = "host_layers.0.input_layernorm.weight", tokens_of(model, TEXT)
    edited = replace(weights, tensors=weights.tensors | {name: weights.tensors[name] + np.float32(0.1)})
    other = MergedForCausalLM(edited)
    assert (other(tokens, full=True).logits - model(tokens, full=True).logits)[..., :300].abs().max() > 0.1
    for use in (lambda: other(tokens), lambda: MergedEngine(edited)):
        with pytest.raises(WeightsError, match="is not the host's own"):
            use()


@pytest.mark.parametrize(
    "name", ["host.norm", "host.body.layers.0.input_layernorm", "host_layers.0.input_layernorm", "fly.norm"]
)
def test_so_is_one_that_is_edited_in_place(weights, name):
    model, tokens = MergedForCausalLM(weights), torch.tensor([[5, 6]])
    gain, expected = model.get_parameter(f"{name}.weight"), model(tokens).logits
    before = gain.clone()
    gain[0] += 0.5
    with pytest.raises(WeightsError):
        model(tokens)
    gain.copy_(before)
    assert torch.equal(model(tokens).logits, expected)


@pytest.mark.parametrize(
    ("mask", "harmless"), [("0011111", True), ("1111100", True), ("1101111", False), ("0001111", False)]
)
def test_padding_changes_nothing_or_is_refused(model, mask, harmless):
    tokens, live = (
        torch.tensor([[5, 6, 7, model.layout.say_token("taste"), 8, 9, 10]]),
        torch.tensor([[*map(int, mask)]]),
    )
    if model.layout.host.family == "qwen3_5" and not harmless:
        with pytest.raises(InputError, match="padding can stand only"):
            model(tokens, live)
    else:
        found, expected = model(tokens, live).logits[live.bool()], model(tokens[live.bool()][None]).logits[0]
        assert torch.allclose(found, expected, atol=1e-4)


def test_a_cache_is_reset_whole_and_generate_goes_on_from_a_restored_host(model):
    tokens, cache = tokens_of(model, TEXT), model.new_cache()
    expected = model.generate(tokens, max_new_tokens=4)
    model(torch.tensor([[7, model.layout.drive_token(0, 9), model.layout.host.words["):"]]]), cache=cache)
    cache.reset()
    assert (cache.get_seq_length(), model.levels(cache)[0].any()) == (0, False)
    model(tokens[:, :-2], cache=cache)
    (other := model.new_cache()).host.restore(cache.host.snapshot(), model.device)
    assert torch.equal(model.generate(tokens, cache=other, max_new_tokens=4), expected)


def test_what_would_be_passed_over_is_refused(model, engine, weights):
    tokens, pair = torch.tensor([[5, 6]]), model.new_cache(2)
    model(tokens.repeat(2, 1), cache=pair)
    for call in (
        lambda: model(tokens, labels=tokens),
        lambda: model(tokens, position_ids=tokens),
        lambda: model(tokens, logits_to_keep=torch.tensor([1])),
        lambda: model(tokens, torch.ones(1, 1, 2, 2)),
        lambda: model.generate(tokens, guidance_scale=2),
        lambda: model.generate(tokens, num_beams=2),
        lambda: pair.reorder_cache(torch.tensor([1, 0])),
        lambda: engine.restore_host(pair.host.snapshot()),
        lambda: engine.answer(np.ones(1)),
        lambda: MergedEngine(weights, host=model.host, dtype="bfloat16"),
    ):
        with pytest.raises(InputError):
            call()


def test_a_host_serves_flies_of_different_sizes(commanded):
    small, large = (flylock.compile_fly(each, host="tiny") for each in (commanded[0], "demo:300"))
    shared, tokens = MergedEngine(small).host, torch.tensor([[5, 6, 7]])
    assert small.layout.width != large.layout.width
    logits = [MergedForCausalLM(large, host=host)(tokens, full=True).logits for host in (shared, None)]
    answers = [MergedEngine(large, host=host).report("x").unclipped for host in (shared, None)]
    assert (torch.equal(*logits), np.array_equal(*answers)) == (True, True)
