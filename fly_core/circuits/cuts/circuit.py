"""A circuit: some of a connectome's neurons, the weighted connections among them, and who plays which role."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from scipy import sparse

from fly_core.connectomes.shuffling import swapped
from fly_core.connectomes.unedited import Unedited

Weighing = Literal["counts", "shares", "inhibition x4", "rows sum to 1"]
INHIBITION_FACTOR = 4


@dataclass(frozen=True)
class Circuit:
    """A rate network's neurons, connections and roles.

    Connections are in order of receiver, then sender. One whose sender has no sign stays, with the weight 0.
    """

    cut: str
    ids: np.ndarray
    types: np.ndarray
    sides: np.ndarray
    copies: np.ndarray  # which copy of its neuron each is; all 0 unless the wiring is tiled
    pre: np.ndarray
    post: np.ndarray
    weights: np.ndarray
    roles: dict[str, np.ndarray]
    places: dict[str, np.ndarray] = field(default_factory=dict)  # for an eye: see `columns`

    def __len__(self) -> int:
        return len(self.ids)

    def rewired(self, pre: np.ndarray, post: np.ndarray, weights: np.ndarray) -> "Circuit":
        order = np.lexsort((pre, post))
        edges = (each[order].astype(kind) for each, kind in ((pre, np.int32), (post, np.int32), (weights, np.float32)))
        return replace(self, **dict(zip(("pre", "post", "weights"), edges, strict=True)))

    def shuffled(self, seed: int) -> "Circuit":
        order = np.argsort(self.pre, kind="stable")
        return self.rewired(self.pre[order], swapped(self.pre[order], self.post[order], seed), self.weights[order])

    def without_edges(self) -> "Circuit":
        return self.rewired(self.pre[:0], self.post[:0], self.weights[:0])


def strong_edges(wiring: Unedited, fewest: int, *, acting_only: bool = False) -> sparse.csr_array:
    """Return the connections of at least `fewest` synapses.

    `acting_only` also leaves out self-connections, and connections without a sign.
    """
    edges = wiring.counts.tocoo()
    kept = edges.data >= fewest
    if acting_only:
        kept &= (edges.row != edges.col) & (wiring.signs[edges.row] != 0)
    return sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), shape=edges.shape)


def cut_out(
    name: str,
    wiring: Unedited,
    parts: list[np.ndarray],
    edges: sparse.csr_array,
    weighing: Weighing,
    roles: Mapping[str, np.ndarray],
) -> Circuit:
    """Build a circuit from sets of neurons.

    Each of `parts` is one such set, and gets those of `edges` that lie within it. `roles` are masks over the
    connectome's neurons.
    """
    kept = np.concatenate(parts)
    among = sparse.block_diag([edges[part][:, part] for part in parts], "coo")
    weights = _signed(among, wiring.signs[kept])
    if weighing == "shares":
        weights /= wiring.counts.sum(axis=0, dtype=np.int64)[kept][among.col]
    elif weighing == "inhibition x4":
        weights[weights < 0] *= INHIBITION_FACTOR
    elif weighing == "rows sum to 1":
        weights /= np.bincount(among.col, abs(weights))[among.col]
    labels = wiring.ids[kept], wiring.labels["type"][kept], wiring.labels["side"][kept]
    copies = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    members = {role: np.flatnonzero(mask[kept]) for role, mask in roles.items()}
    return Circuit(name, *labels, copies, among.row, among.col, weights, members).rewired(among.row, among.col, weights)


def _signed(counts: sparse.coo_array, signs: np.ndarray) -> np.ndarray:
    """Return each connection's count with its sender's sign."""
    return np.asarray(counts.data * signs[counts.row].astype(np.float64))
