"""Faults in the compiled weights."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from fly_core.compiler.weights import Weights
from oracles.case import Case
from properties.mutants.planting import Mutant

CONNECTOME = "layers.1.linear_attn.out_proj.weight"


def _connection(
    change: Callable[[list[tuple[int, float]], int], list[tuple[int, float]]], *, silent: bool = False
) -> Callable[[Weights, Case], None]:
    """`change` gets one sender's (row, count) entries, and a row that it does not reach."""

    def edit(weights: Weights, case: Case) -> None:
        matrix, fired = weights.tensors[CONNECTOME], case.default_run.recording.spike_neurons
        senders = np.flatnonzero(np.diff(case.connectome.counts.indptr))
        sender = np.setdiff1d(senders, fired)[0] if silent else fired[np.isin(fired, senders)][0]
        start, end = matrix.indptr[sender : sender + 2]
        entries = list(zip(matrix.indices[start:end].tolist(), matrix.data[start:end].tolist(), strict=True))
        unreached = np.setdiff1d(weights.layout.channels["input"], matrix.indices[start:end])[0]
        rows, counts = zip(*sorted(change(entries, unreached)), strict=True)
        starts = matrix.indptr + (np.arange(len(matrix.indptr)) > sender) * (len(rows) - len(entries))
        spliced = [
            np.concatenate([old[:start], np.array(new, old.dtype), old[end:]])
            for old, new in ((matrix.data, counts), (matrix.indices, rows))
        ]
        weights.tensors[CONNECTOME] = sparse.csc_array((*spliced, starts.astype(np.int32)), shape=matrix.shape)

    return edit


def _first_in(name: str, channel: str, change: Callable[[float], float]) -> Callable[[Weights, Case], None]:
    """Changes the first weight that reads a channel."""

    def edit(weights: Weights, case: Case) -> None:
        matrix = weights.tensors[name]
        entry = matrix.indptr[weights.layout.channels.first(channel)]
        matrix.data[entry] = change(matrix.data[entry])
        matrix.eliminate_zeros()

    return edit


def _readout_without_a_member(weights: Weights, case: Case) -> None:
    matrix, shape = weights.tensors["layers.2.linear_attn.in_proj_qkv.weight"], weights.layout.layers[2]
    matrix.data[np.flatnonzero(matrix.indices == shape.first_value + shape.heads["readout"][-1])[-1]] = 0
    matrix.eliminate_zeros()


def _one_threshold_higher(weights: Weights, case: Case) -> None:
    weights.tensors["lm_head.weight"][weights.layout.tokens["SPIKE"][-1], weights.layout.channels.first("one")] = -7.5


def _stray_in_an_unused_channel(weights: Weights, case: Case) -> None:
    matrix = weights.tensors["layers.2.mlp.up_proj.weight"].tolil()
    matrix[-1, -1] = 1
    weights.tensors["layers.2.mlp.up_proj.weight"] = matrix.tocsc()


def _norm_one_bit_off(weights: Weights, case: Case) -> None:
    weights.tensors["norm.weight"].view(np.int32)[weights.layout.channels["membrane"][0]] += 1


def _one_more(entries: list[tuple[int, float]], unreached: int) -> list[tuple[int, float]]:
    return [(entries[0][0], entries[0][1] + np.sign(entries[0][1])), *entries[1:]]


EDITS = {
    "a count off by one": _connection(_one_more),
    "a count off by one, from a neuron that never spikes": _connection(_one_more, silent=True),
    "a connection with the wrong sign": _connection(lambda all, _: [(all[0][0], -all[0][1]), *all[1:]]),
    "a connection onto the wrong neuron": _connection(lambda all, other: [(other, all[0][1]), *all[1:]]),
    "a connection dropped": _connection(lambda all, _: all[1:]),
    "a connection stored twice": _connection(lambda all, _: [all[0], *all]),
    "a stray connection": _connection(lambda all, other: [(other, 1), *all], silent=True),
    "a stray weight in an unused channel": _stray_in_an_unused_channel,
    "a gain a sixteenth too high": _first_in("layers.1.mlp.gate_proj.weight", "register", lambda gain: gain + 128),
    "a register without one of its members": _first_in("layers.1.mlp.gate_proj.weight", "register", lambda _: 0),
    "a DRIVE token with the wrong level": _first_in("embed_tokens.weight", "level", lambda level: level + 1),
    "a readout without one of its members": _readout_without_a_member,
    "one neuron's threshold too high": _one_threshold_higher,
    "a norm's gain one bit off": _norm_one_bit_off,
}
MUTANTS = [Mutant("weights", name, edit=edit) for name, edit in EDITS.items()]
