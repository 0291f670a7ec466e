"""Faults in what joins a fly to its host: each mute column, norm gain, bridge row and printed word, and the code."""

from collections.abc import Callable, Iterator
from functools import partial

from fly_core.compiler.weights import Weights
from fly_core.hosts.tiny import QWEN
from fly_core.hosts.words import COMMANDS, PRINTED, SENSES, TERMS
from oracles.case import Case
from properties.mutants.networks import HOSTED
from properties.mutants.planting import Mutant, Plant, rewritten

MUTED = {
    "linear_attention": {"decay": "linear_attn.in_proj_a", "write": "linear_attn.in_proj_b"},
    "full_attention": {"attention gate": "self_attn.q_proj"},
}
MEMORY, ENGINE = "fly_core.hosts.memory:HostMemory", "fly_core.engines.merged:MergedEngine"
MIXED, MODEL = "fly_core.hosts.mixed", "fly_core.model.merged:MergedForCausalLM"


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


CODE: dict[str, tuple[str, Plant]] = {
    "the host's norms keep their eps": (
        "text",
        rewritten("fly_core.model.widened:widen", "layout.widened_eps", "layout.host.eps"),
    ),
    "the widened gains kept in bf16": (
        "bridge",
        rewritten(
            "fly_core.compiler.coupling:widened_gains",
            ".astype(np.float32)",
            ".astype(np.float32); gains[name].view(np.int32)[:] &= -(2**16)",
        ),
    ),
    "the mask lets text see fly tokens": ("merged", rewritten(f"{MIXED}:through_layers", "& visible &", "&")),
    "positions count fly tokens": (
        "merged",
        rewritten(f"{MIXED}:through_layers", "is_text.cumsum(dim=0)", "(is_text | True).cumsum(dim=0)"),
    ),
    "the host's windows miss the fly's steps": (
        "merged",
        rewritten(f"{ENGINE}._noted", "len(recording.readouts) + len(recording.spike_steps)", "0"),
    ),
    "the host's saved state goes on changing": (
        "merged",
        rewritten(f"{MEMORY}.snapshot", "recurrent_states[0].clone()", "recurrent_states[0]"),
    ),
    "a restored host loses its windows": (
        "merged",
        rewritten(f"{MEMORY}._cache.func", "update_conv_state(window,", "update_conv_state(0 * window,"),
    ),
    "the fast path skips a report's end": (
        "merged",
        rewritten(f"{MODEL}._read_text", "& live).any()", "& live).all()"),
    ),
    "a small host's loops let fly tokens pass unseen": (
        "text",
        rewritten("fly_core.hosts.small:SmallReader.read", "np.diff(places, prepend=-1) - 1", "0 * places"),
    ),
    "the engine answers a token early": ("merged", rewritten(f"{ENGINE}.read", "[-1 - tokens", "[-2 - tokens")),
    "the engine answers at the first report of a text": (
        "text",
        rewritten(f"{ENGINE}.read", "-1 - tokens[::-1].index(end)", "tokens.index(end)"),
    ),
    "a report without its situation": ("text", rewritten(f"{ENGINE}.report_tokens", "encode(situation)", "encode('')")),
    "a batch's rows get the first one's answer": (
        "text",
        rewritten(f"{MODEL}._catch_up", "+= residuals", "+= residuals[:1]"),
    ),
    "positions wrap around": (
        "text",
        rewritten("fly_core.hosts.reader:HostReader.read", ".expand_as(tokens)", ".expand_as(tokens) % 512"),
    ),
    "a DRIVE leaves the bridge's level": (
        "merged",
        rewritten("fly_core.compiler.joining:_bridge", '["write"][register]] = 2 * ON', '["write"][register]] = 0'),
    ),
    "the engine prints from the rates of a call ago": (
        "bridge",
        rewritten(f"{ENGINE}._noted", "recording.readouts[-1]", "recording.readouts[0]"),
    ),
    "fused rounds a level": (
        "lockstep",
        rewritten(
            "fly_core.engines.fused.engine:FusedEngine._write", "(np.float32(level) -", "(np.float32(round(level)) -"
        ),
    ),
    "a host weight saved with another last bit": (
        "wiring",
        rewritten(
            "fly_core.hosts.shards:write_host",
            "save_file({name: tensors[name] for",
            "tensors[names[0]][-1, -1] *= 1 + 2**-7; save_file({name: tensors[name] for",
        ),
    ),
}
MUTANTS = [
    *(Mutant("merging", name, edit=edit, network=HOSTED, aimed_at=check) for name, check, edit in _edits()),
    *(Mutant("merging", name, plant, network=HOSTED, aimed_at=check) for name, (check, plant) in CODE.items()),
]
