"""Which neurons each experiment keeps."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from fly_core.circuits.cuts import columns
from fly_core.circuits.cuts.circuit import Circuit, cut_out, strong_edges
from fly_core.circuits.cuts.roles import Roles
from fly_core.connectomes.unedited import Unedited
from fly_core.support.errors import InputError

HUBS = 150
PATH_SYNAPSES = 5
PATH_HOPS = 3
FIRST_SENSES = 512
LAYERS = 3
LAYER_NEURONS = 1500
SENSES = ("angle", "rate", "drift")


def _greatest(amounts: np.ndarray, how_many: int) -> np.ndarray:
    """Return the neurons with the greatest amounts. Ties go to the lower ID, and one with nothing is never taken."""
    ranked = np.argsort(-amounts, kind="stable")[:how_many]
    return np.sort(ranked[amounts[ranked] > 0])


def hubs(wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    synapses = wiring.counts.sum(axis=0, dtype=np.int64) + wiring.counts.sum(axis=1, dtype=np.int64)
    return cut_out("hubs", wiring, [_greatest(synapses, HUBS)], wiring.counts, "counts", {})


def _hops(edges: sparse.csr_array, origins: np.ndarray) -> np.ndarray:
    return np.asarray(csgraph.dijkstra(edges, indices=np.flatnonzero(origins), unweighted=True, min_only=True))


def paths(wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    edges = strong_edges(wiring, PATH_SYNAPSES)
    sensors = np.any([roles[name] for name in SENSES], axis=0)
    kept = np.flatnonzero(_hops(edges, sensors) + _hops(edges.T.tocsr(), roles["motors"]) <= PATH_HOPS)
    for role in (*SENSES, "steering"):
        if not (roles[role] & np.isin(wiring.labels["side"], ["L", "R"]))[kept].any():
            raise InputError(
                f"no left or right neuron of the role {role!r} lies on a path from a sensor to a motor of at most "
                f"{PATH_HOPS} connections with {PATH_SYNAPSES} synapses or more"
            )
    return cut_out("paths", wiring, [kept], edges, "shares", roles.masks)


def downstream(wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    name = "whole"
    kept = np.arange(len(wiring))
    if small and len(wiring) > FIRST_SENSES + LAYERS * LAYER_NEURONS:
        name = "layers"
        kept = _greatest(wiring.counts.sum(axis=1, dtype=np.int64) * roles["inputs"], FIRST_SENSES)
        for _ in range(LAYERS):
            received = wiring.counts[kept].sum(axis=0, dtype=np.int64)
            received[kept] = 0
            kept = np.union1d(kept, _greatest(received, LAYER_NEURONS))
    if roles["inputs"][kept].all():
        raise InputError("every neuron of the cut has the role 'inputs', which leaves none to read")
    return cut_out(name, wiring, [kept], wiring.counts, "shares", roles.masks)


def optic_lobe(wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    return columns.patches(wiring, roles) if wiring.form == "plain" else columns.eyes(wiring, roles, small)


RULES: dict[str, Callable[[Unedited, Roles, bool], Circuit]] = {
    "recall": hubs,
    "cartpole": paths,
    "xox": downstream,
    "platformer": optic_lobe,
}


def cut_circuit(experiment: str, wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    circuit = RULES[experiment](wiring, roles, small)
    if not circuit.weights.any():
        raise InputError(
            f"the cut for {experiment} has no connection from a neuron with a sign; in a circuit only acetylcholine, "
            "GABA, glutamate and histamine act"
        )
    return circuit
