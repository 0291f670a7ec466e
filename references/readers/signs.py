"""Each neuron's sign, by the rules in docs/inputs.md."""

from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from references.readers.cells import Cell, sign_of
from references.readers.connections import Connections

SOURCES = ("guess", "scores", "connection rows", "transmitter", "signed counts", "sign column")


def give_signs(cells: list[Cell], connections: Connections) -> dict[str, Any]:
    """Set each cell's sign, and sign the counts in place. Returns the neurons and synapses of each source."""
    counts = connections.counts
    sent, net = (matrix.sum(axis=1, dtype=np.int64).tolist() for matrix in (abs(counts), counts))
    neurons, synapses = Counter[str](), Counter[str]()
    for cell, total, balance, votes in zip(cells, sent, net, np.sign(connections.votes).tolist(), strict=True):
        evidence = {*cell.stated_signs, votes, *cell.scored_signs, *map(sign_of, cell.transmitters)}
        if connections.signed:
            evidence |= {int(balance > -total), -int(balance < total)}
        cell.dissent = {1, -1} <= evidence
        if cell.stated_signs:
            cell.sign, cell.sign_source = cell.stated_signs[0], "sign column"
        elif connections.signed:
            cell.sign, cell.sign_source = (balance > 0) - (balance < 0), "signed counts"
        elif sign_of(cell.transmitter):
            cell.sign, cell.sign_source = sign_of(cell.transmitter), "transmitter"
        elif votes:
            cell.sign, cell.sign_source = votes, "connection rows"
        elif cell.scored_signs:
            cell.sign, cell.sign_source = cell.scored_signs[0], "scores"
        cell.synapses, cell.voted_sign = total, votes
        neurons[cell.sign_source] += 1
        synapses[cell.sign_source] += total

    own = for_each_connection(counts, [cell.sign_source == "signed counts" for cell in cells])
    signs = for_each_connection(counts, [cell.sign or 1 for cell in cells])  # a later rule drops those of sign 0
    counts.data = np.where(own, counts.data, abs(counts.data) * signs)
    listed = [name for name in SOURCES if neurons[name] or name == "guess"]
    return {
        "sources": [{"source": name, "neurons": neurons[name], "synapses": synapses[name]} for name in listed],
        "disagreeing": sum(cell.dissent for cell in cells),
    }


def for_each_connection(counts: sparse.csr_array, by_sender: list[int] | list[bool]) -> np.ndarray:
    return np.array(by_sender, np.int8).repeat(np.diff(counts.indptr))
