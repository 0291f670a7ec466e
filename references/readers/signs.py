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
            cell.sign = cell.stated_signs[0]
            cell.sign_source = "sign column"
        elif connections.signed:
            cell.sign = (balance > 0) - (balance < 0)
            cell.sign_source = "signed counts"
        elif sign_of(cell.transmitter):
            cell.sign = sign_of(cell.transmitter)
            cell.sign_source = "transmitter"
        elif votes:
            cell.sign = votes
            cell.sign_source = "connection rows"
        elif cell.scored_signs:
            cell.sign = cell.scored_signs[0]
            cell.sign_source = "scores"
        cell.synapses = total
        cell.voted_sign = votes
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
