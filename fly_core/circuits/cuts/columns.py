"""An optic lobe laid out under a retina.

A circuit's `places` are the shapes of its `retina` and its `map`, the retina's block for each neuron of the role
`inputs` (`blocks`), and the map's cell for each of `outputs` (`cells`). Both count along rows.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from fly_core.circuits.cuts.circuit import Circuit, cut_out, strong_edges
from fly_core.circuits.cuts.roles import Roles
from fly_core.connectomes.unedited import HEX_COLUMNS, Unedited
from fly_core.support.errors import InputError

FEWEST_SYNAPSES = 3
CENTRAL_COLUMNS = 100
RETINA = (15, 24)
MAP = (16, 20)
SMALL_RETINA = (8, 12)
PATCH = (4, 6)
DIGITS = 9  # places are compared after rounding, so that equal ones are equal on every machine


def in_strips(places: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Assign each place to a cell of a grid: equal strips from left to right, each cut into equal cells."""
    cells = np.empty(len(places), np.int64)
    across, down = places.round(DIGITS).T
    for column, strip in enumerate(np.array_split(np.lexsort((down, across)), shape[1])):
        cells[strip[np.argsort(down[strip], kind="stable")]] = (
            np.arange(len(strip)) * shape[0] // len(strip) * shape[1] + column
        )
    return cells


def _pointed(vectors: np.ndarray) -> np.ndarray:
    """Turn each eigenvector so that its largest entry is positive, since its sign is the library's choice."""
    return np.asarray(
        vectors * np.sign(vectors[abs(vectors).round(DIGITS).argmax(axis=0), np.arange(vectors.shape[1])])
    )


def _principal(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(axis=0)
    return np.asarray(centred @ _pointed(np.linalg.eigh(centred.T @ centred)[1][:, ::-1])).round(DIGITS)


def _ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Rank the values from 0 to 1 along each axis. Equal values share their mean rank."""
    ordered = np.sort(among, axis=0).T
    ends = [[np.searchsorted(ordered[axis], values[:, axis], side) for axis in (0, 1)] for side in ("left", "right")]
    return np.asarray(np.clip((np.sum(ends, axis=0).T - 1) / 2 / max(len(among) - 1, 1), 0, 1))


def _spread(places: np.ndarray, partners: sparse.csr_array, whom: np.ndarray) -> None:
    """Give each of `whom` that lacks a place the weighted mean of its partners' places, in place."""
    placed = ~np.isnan(places[:, 0])
    totals = partners @ placed.astype(np.float64)
    new = whom & ~placed & (totals > 0)
    places[new] = (partners @ np.nan_to_num(places))[new] / totals[new, None]


def _fuller_side(sides: np.ndarray, counted: np.ndarray) -> str:
    """Return the side with more of the neurons in the mask, or the right one in a tie."""
    return max("RL", key=lambda side: np.sum(sides[counted] == side))


def eyes(wiring: Unedited, roles: Roles, small: bool) -> Circuit:
    inputs = roles["inputs"]
    edges = strong_edges(wiring, FEWEST_SYNAPSES, acting_only=True)
    lobe = roles["lobe"] & ~inputs
    if not (given := lobe & ~np.isnan(wiring.hexes[:, 0])).any():
        raise InputError(f"the platformer lays the eye out by {' and '.join(HEX_COLUMNS)}, and no neuron here has them")
    hexes, column_of = np.unique(wiring.hexes[given], axis=0, return_inverse=True)
    centres = _principal(hexes)
    central = np.argsort((centres**2).sum(axis=1).round(DIGITS), kind="stable")[:CENTRAL_COLUMNS]
    centres = _ranks(centres, centres)
    places = np.full((len(wiring), 2), np.nan)
    places[given] = centres[column_of]
    _spread(places, wiring.counts, inputs)
    _spread(places, wiring.counts + wiring.counts.T, lobe)

    kept = inputs | lobe
    placed = ~np.isnan(places[:, 0])
    if small:
        from scipy.spatial import KDTree

        sides = wiring.labels["side"]
        kept &= placed & (sides == _fuller_side(sides, given))
        kept[kept] = np.isin(KDTree(centres).query(places[kept])[1], central)
        places[kept] = _ranks(places[kept].round(DIGITS), centres[central].round(DIGITS))
    retina, map_ = (SMALL_RETINA, SMALL_RETINA) if small else (RETINA, MAP)
    if (seeing := kept & inputs & placed).sum() < retina[1]:
        raise InputError(
            f"only {seeing.sum()} photoreceptors reach a column of this cut; its retina has {retina[1]} strips"
        )
    masks = {"inputs": seeing, "outputs": lobe & placed}
    circuit = cut_out("centre" if small else "eyes", wiring, [np.flatnonzero(kept)], edges, "inhibition x4", masks)
    across, down = np.minimum(places[kept & lobe & placed] * map_[::-1], np.subtract(map_[::-1], 1)).astype(int).T
    return _laid_out(circuit, retina, map_, in_strips(places[seeing], retina), down * map_[1] + across)


def patches(wiring: Unedited, roles: Roles) -> Circuit:
    """Cut the platformer's circuit from plain tables, where each side that has anchors is a patch.

    Four copies, of one patch or of two in turn, fill the retina.
    """
    sides = [side for side in "LR" if (roles["anchors"] & (wiring.labels["side"] == side)).any()]
    if not sides:
        raise InputError("no neuron of the role 'anchors' is on the left or the right")
    members = [np.flatnonzero(wiring.labels["side"] == side) for side in sides]
    cells = [_patch(wiring.counts[each][:, each], np.flatnonzero(roles["anchors"][each])) for each in members]
    placed = np.zeros(len(wiring), np.bool_)
    placed[np.concatenate(members)] = np.concatenate(cells) >= 0
    masks = {"inputs": placed & roles["inputs"], "outputs": placed & ~roles["inputs"] & ~roles["unread"]}
    if empty := [role for role, mask in masks.items() if not mask.any()]:
        raise InputError(f"no neuron that is connected to an anchor is left for the {empty[0]}")
    parts = [members[copy % len(sides)] for copy in range(4)]
    edges = strong_edges(wiring, FEWEST_SYNAPSES, acting_only=True)
    circuit = cut_out("patches", wiring, parts, edges, "rows sum to 1", masks)
    down, across = np.divmod(np.concatenate([cells[copy % len(sides)] for copy in range(4)]), PATCH[1])
    blocks = (down + PATCH[0] * (circuit.copies // 2)) * SMALL_RETINA[1] + across + PATCH[1] * (circuit.copies % 2)
    return _laid_out(circuit, SMALL_RETINA, SMALL_RETINA, *(blocks[circuit.roles[role]] for role in masks))


def _patch(counts: sparse.csr_array, anchors: np.ndarray) -> np.ndarray:
    """Return each neuron's cell of the patch, or -1 if no path leads to an anchor."""
    if len(anchors) < PATCH[0] * PATCH[1]:
        raise InputError(
            f"a patch needs {PATCH[0] * PATCH[1]} neurons of the role 'anchors', and one side has {len(anchors)}"
        )
    both_ways = (counts + counts.T).astype(np.float64)
    lengths = both_ways.copy()
    lengths.data = 1 / lengths.data
    nearest = csgraph.dijkstra(lengths, indices=anchors, min_only=True, return_predecessors=True)[2]
    joined = np.flatnonzero(nearest >= 0)
    column = np.searchsorted(anchors, nearest[joined])
    member = sparse.csr_array((np.ones(len(joined)), (joined, column)), shape=(len(nearest), len(anchors)))
    axes = np.linalg.eigh(csgraph.laplacian((member.T @ both_ways @ member).toarray()))[1][:, 1:3]
    cells = np.full(len(nearest), -1)
    cells[joined] = in_strips(_pointed(axes), PATCH)[column]
    return cells


def _laid_out(
    circuit: Circuit, retina: tuple[int, int], map_: tuple[int, int], blocks: np.ndarray, cells: np.ndarray
) -> Circuit:
    return replace(
        circuit, places={"retina": np.array(retina), "map": np.array(map_), "blocks": blocks, "cells": cells}
    )
