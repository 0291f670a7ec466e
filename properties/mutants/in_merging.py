"""Faults in what joins a fly to its host: each mute column, norm gain, bridge row and printed word, and the code."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

from fly_core.compiler.coupling import Coupling
from fly_core.compiler.layout import Layout
from fly_core.compiler.weights import Tensor, Weights
from fly_core.engines.engine import Recording
from fly_core.hosts.tiny import QWEN
from fly_core.hosts.words import COMMANDS, PRINTED, SENSES, TERMS
from oracles.case import Case
from properties.mutants.networks import HOSTED
from properties.mutants.planting import Mutant, Plant, argument_of, replaced, result_of, with_entries, wrapped

MUTED = {
    "linear_attention": {"decay": "linear_attn.in_proj_a", "write": "linear_attn.in_proj_b"},
    "full_attention": {"attention gate": "self_attn.q_proj"},
}
MEMORY, ENGINE = "fly_core.hosts.memory:HostMemory", "fly_core.engines.merged:MergedEngine"
MIXED, MODEL = "fly_core.hosts.mixed", "fly_core.model.merged:MergedForCausalLM"
LAST_INDEX = "fly_core.engines.merged:_last_index"


def _unmuted(name: str, weights: Weights, case: Case) -> None:
    weights.tensors[name][-1] = 0


def _gain_raised(name: str, weights: Weights, case: Case) -> None:
    gain = weights.tensors[name][: weights.layout.host.width]
    gain[:] = (gain + 1) * 1.3 - 1


def _row_raised(term: int, weights: Weights, case: Case) -> None:
    matrix = weights.tensors["bridge.linear_attn.in_proj_qkv.weight"]
    matrix.data[matrix.indices == weights.layout.bridge.first_value + term] *= 1.01


def _word_moved(word: str, weights: Weights, case: Case) -> None:
    """The quiet word gains a little, and any other loses a little."""
    layout, say = weights.layout, weights.layout.channels["say"][list(SENSES).index(PRINTED[word])]
    weights.tensors["lm_head.weight"][layout.host.words[word], say] += (
        0.01 if word == SENSES[PRINTED[word]].quiet else -0.01
    )


def _unsilenced(channel: str, weights: Weights, case: Case) -> None:
    """Of the tokens that read this channel, the lowest no longer does."""
    matrix = weights.tensors["lm_head.weight"]
    matrix.data[matrix.indptr[weights.layout.channels.first(channel)]] = 0
    matrix.eliminate_zeros()


def _edits() -> Iterator[tuple[str, str, Callable[[Weights, Case], None]]]:
    """Each with the check that must see what it does, beside the audit that sees the weight."""
    for index, kind in enumerate(QWEN["layer_types"]):
        for gate, name in MUTED[kind].items():
            edit = partial(_unmuted, f"host_layers.{index}.{name}.mute")
            yield f"a gap in the mute column of host layer {index}'s {gate}", "merged", edit
        for norm in ("input", "post_attention"):
            edit = partial(_gain_raised, f"host_layers.{index}.{norm}_layernorm.weight")
            yield f"the {norm} norm gain of host layer {index} 30% high", "text", edit
    yield "the final norm gain 30% high", "text", partial(_gain_raised, "norm.weight")
    yield "the bridge's norm gain 30% high", "bridge", partial(_gain_raised, "bridge.input_layernorm.weight")
    yield "a gap in the mute column of the fly's tokens", "merged", partial(_unsilenced, "word_next")
    yield "a gap in the mute column of the host's tokens", "merged", partial(_unsilenced, "one")
    for index, (command, term) in enumerate(TERMS):
        place = "" if term == COMMANDS[command][0] else f" in {command}"
        yield f"the bridge row of {term.word}{place} 1% high", "bridge", partial(_row_raised, index)
    for word in PRINTED:
        yield f"the printed word {word} 0.01 Hz off", "bridge", partial(_word_moved, word)


def _with_the_hosts_eps(widen: Callable[..., Any], host: Any, weights: Weights) -> Any:
    with mock.patch.object(Layout, "widened_eps", weights.layout.host.eps):
        return widen(host, weights)


def _cut_to_bf16(gains: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: (gain.view(np.int32) & -(2**16)).view(np.float32) for name, gain in gains.items()}


def _steps_not_skipped(note: Callable[..., Any], engine: Any, recording: Recording, kicks: Any) -> Any:
    engine._memory.skip(-len(recording.readouts) - len(recording.spike_steps))
    return note(engine, recording, kicks)


def _first_rates_kept(note: Callable[..., Any], engine: Any, recording: Recording, kicks: Any) -> Any:
    noted = note(engine, recording, kicks)
    engine._rates = recording.readouts[0].copy()
    return noted


def _sharing_recurrent_states(snapshot: Callable[..., Any], memory: Any) -> Any:
    state = snapshot(memory)
    if state.tokens and state is not memory._restored:
        for index, layer in memory._layers("linear_attention").items():
            state.tensors[f"layer {index} recurrent state"] = layer.recurrent_states[0]
    return state


def _answering_a_lone_end(read: Callable[..., Any], model: Any, tokens: Any, live: Any, cache: Any, kept: int) -> Any:
    """A question's end is answered only if no other text comes with it."""
    before = cache.unanswered
    logits = list(read(model, tokens, live, cache, kept))
    if tokens.shape[1] > 1:
        cache.unanswered = before
    return logits


def _text_alone(read: Callable[..., Any], reader: Any, tokens: list[int], before: Any) -> Any:
    return read(reader, [token for token in tokens if token < reader._host.layout.host.vocabulary], before)


def _first_row_for_all(catch_up: Callable[..., None], model: Any, cache: Any) -> None:
    if cache.unanswered:
        residuals, rows = cache.unanswered
        cache.unanswered = residuals[:1].expand_as(residuals), rows
    catch_up(model, cache)


def _bridge_deaf_to_writes(bridge: Callable[..., Any], coupling: Coupling, layout: Layout) -> dict[str, Tensor]:
    tensors, forget = bridge(coupling, layout), "linear_attn.in_proj_a.weight"
    tensors[forget] = with_entries(tensors[forget], layout.bridge.heads["term"][:, None], layout.channels["write"], 0)
    return tensors


def _driving_a_whole_level(write: Callable[..., None], engine: Any, register: int, level: float) -> None:
    write(engine, register, round(level))
    engine.levels[register] = level


def _one_weight_raised(tensors: dict[str, Any]) -> dict[str, Any]:
    name = next(iter(tensors))
    raised = tensors[name].clone()
    raised[-1, -1] *= 1 + 2**-7
    return tensors | {name: raised}


# Each with the check that must catch it.
CODE: dict[str, tuple[str, Plant]] = {
    "the host's norms keep their eps": ("text", wrapped("fly_core.model.widened:widen", _with_the_hosts_eps)),
    "the widened gains kept in bf16": ("bridge", result_of("fly_core.compiler.coupling:widened_gains", _cut_to_bf16)),
    "the mask lets text see fly tokens": (
        "merged",
        argument_of(f"{MIXED}:_attention_mask", "visible", lambda visible: visible | True),
    ),
    "positions count fly tokens": (
        "merged",
        argument_of(f"{MIXED}:_positions", "is_text", lambda is_text: is_text | True),
    ),
    "the host's windows miss the fly's steps": ("merged", wrapped(f"{ENGINE}._noted", _steps_not_skipped)),
    "the host's saved state goes on changing": ("merged", wrapped(f"{MEMORY}.snapshot", _sharing_recurrent_states)),
    "a restored host loses its windows": (
        "merged",
        wrapped(
            "transformers:DynamicCache.update_conv_state",
            lambda update, cache, window, *args, **kwargs: update(cache, 0 * window, *args, **kwargs),
            within=f"{MEMORY}._cache.func",
        ),
    ),
    "the fast path skips a question's end": ("merged", wrapped(f"{MODEL}._read_text", _answering_a_lone_end)),
    "a small host's loops let fly tokens pass unseen": (
        "text",
        wrapped("fly_core.hosts.small:SmallReader.read", _text_alone),
    ),
    "the engine answers a token early": ("merged", result_of(LAST_INDEX, lambda index: index - 1)),
    "the engine answers at the first question of a text": ("text", replaced(LAST_INDEX, list.index)),
    "a question without its situation": ("text", argument_of(f"{ENGINE}.report_tokens", "situation", lambda _: "")),
    "a batch's rows get the first one's answer": ("text", wrapped(f"{MODEL}._catch_up", _first_row_for_all)),
    "positions wrap around": (
        "text",
        result_of("fly_core.hosts.reader:_unpadded_positions", lambda positions: positions % 512),
    ),
    "a DRIVE leaves the bridge's level": (
        "merged",
        wrapped("fly_core.compiler.joining:_bridge", _bridge_deaf_to_writes),
    ),
    "the engine prints from the rates of a call ago": ("bridge", wrapped(f"{ENGINE}._noted", _first_rates_kept)),
    "fused rounds a level": (
        "lockstep",
        wrapped("fly_core.engines.fused.engine:CircuitEngine._write", _driving_a_whole_level),
    ),
    "a host weight saved with another last bit": (
        "wiring",
        argument_of(
            "safetensors.torch:save_file", "tensors", _one_weight_raised, within="fly_core.hosts.shards:write_host"
        ),
    ),
}
MUTANTS = [
    *(Mutant("merging", name, edit=edit, network=HOSTED, aimed_at=check) for name, check, edit in _edits()),
    *(Mutant("merging", name, plant, network=HOSTED, aimed_at=check) for name, (check, plant) in CODE.items()),
]
