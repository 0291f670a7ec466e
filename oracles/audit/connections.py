"""The connectome in the weights beside the one in the files, by ID."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from oracles.audit.findings import Finding, differences, plain_number, write_rows
from oracles.audit.saved import Saved
from references.readers.network import Network, edits_between
from reports.schema.audit import ListedConnection, Partners

STRONGEST = 10
EXPLAINED_TOGETHER = 2**16
COLUMNS = ("pre_id", "pre_type", "post_id", "post_type", "expected", "found", "in_files", "edit", "edit_reason")


class Connections:
    """The connections in the files and in the weights, as two matrices indexed by the neurons that either has."""

    def __init__(self, network: Network, saved: Saved) -> None:
        self._source_ids = np.array([cell.id for cell in network.cells], np.int64)
        self._saved_ids = saved.ids
        self._ids = np.union1d(self._source_ids, saved.ids)
        self._changes = {reason: self._spread(each, self._source_ids) for reason, each in network.changes.items()}
        self._expected = self._spread(network.synapses, self._source_ids)
        self._found = self._spread(saved.connections, saved.ids)
        types = {cell.id: cell.type for cell in network.cells}
        self._names = [(str(id), types.get(id, "")) for id in self._ids.tolist()]
        self.same_neurons = len(self._ids) == len(self._source_ids) == len(saved.ids)

    def _spread(self, matrix: sparse.csr_array, ids: np.ndarray) -> sparse.csr_array:
        size = len(self._ids)
        places = np.searchsorted(self._ids, ids).astype(np.int32)
        if len(ids) == size:
            return matrix
        lengths = np.zeros(size + 1, np.int32)
        lengths[places + 1] = np.diff(matrix.indptr)
        return sparse.csr_array((matrix.data, places[matrix.indices], lengths.cumsum()), shape=(size, size))

    def findings(self) -> Iterator[Finding]:
        for kind, ids in (("missing", self._saved_ids), ("stray", self._source_ids)):
            for index in np.flatnonzero(~np.isin(self._ids, ids)).tolist():
                id, type = self._names[index]
                yield Finding(kind, f"neuron {id} (type {type or 'unknown'})")
        differing = differences(self._expected, self._found)
        while some := list(islice(differing, EXPLAINED_TOGETHER)):
            pairs = np.array([each[1:3] for each in some]).T
            edits, reasons = edits_between(self._changes, *pairs)
            for (kind, pre, post, expected, found), edit, reason in zip(some, edits, reasons, strict=True):
                yield Finding(kind, "connection", *self._row(pre, post, expected, found, edit, reason))

    def _row(self, pre: int, post: int, expected: float, found: float, edit: int, reason: str) -> tuple[Any, ...]:
        """Return a connection's values for COLUMNS."""
        return *self._names[pre], *self._names[post], expected, plain_number(found), expected - edit, edit, reason

    def partners(self, members: list[int], path: Path, *, inward: bool) -> Partners:
        """Add every connection into or out of these neurons of the source to a CSV, and describe the strongest."""
        chosen = np.searchsorted(self._ids, self._source_ids[members])
        expected, found, *changes = (
            each[:, chosen].T.tocsr() if inward else each[chosen]
            for each in (self._expected, self._found, *self._changes.values())
        )
        own, others = sum((each != 0 for each in (found, *changes)), expected != 0).nonzero()
        values: list[Any] = [each[own, others].tolist() if len(own) else [] for each in (expected, found)]
        ends = (others, chosen[own]) if inward else (chosen[own], others)
        rows = [self._row(*each) for each in zip(*ends, *values, *edits_between(self._changes, *ends), strict=True)]
        write_rows(path, COLUMNS, ((int(pre), a, int(post), b, *rest) for pre, a, post, b, *rest in rows))
        listed = [ListedConnection(**dict(zip(COLUMNS, row, strict=True))) for row in rows]
        listed.sort(key=lambda each: (each.expected == each.found, -abs(each.expected)))
        return Partners(
            connections=int(np.count_nonzero(values[0])),
            synapses=int(np.abs(values[0]).sum()),
            differing=sum(each.expected != each.found for each in listed),
            strongest=listed[:STRONGEST],
        )
