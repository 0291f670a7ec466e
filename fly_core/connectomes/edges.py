"""From the rows of a connection table to one sparse matrix of counts."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fly_core import limits
from fly_core.connectomes.neurons import rounding_hint
from fly_core.errors import InputError
from fly_core.inputs import cells
from fly_core.inputs.tables import BATCH_ROWS, Reader, Table, rebatched


def read_counts(
    path: Path,
    columns: tuple[str, str, str],
    ids: np.ndarray,
    read: Reader,
    *,
    listed_in: Path | None,
    signed: bool = False,
) -> sparse.csr_array:
    """Sum the rows (pre, post, count) by pair.

    An ID outside `ids` is an error if `listed_in` names the file that should hold it; otherwise its row is left out.
    """
    known = pa.array(ids)
    pieces: tuple[list[np.ndarray], ...] = ([], [], [])
    # In large batches, because looking IDs up has a cost per call.
    for batch in rebatched(read(Table(path, columns, limits.CONNECTION_ROWS)), BATCH_ROWS):
        ends = [cells.integers(batch, name) for name in columns[:2]]
        count = cells.counts(batch, columns[2], signed=signed)
        pre, post = (pc.index_in(end, known).fill_null(-1).to_numpy() for end in ends)
        inside = (pre >= 0) & (post >= 0)
        if listed_in and not inside.all():
            index = inside.argmin()
            end = int(pre[index] >= 0)
            absent = ends[end][index]
            raise batch.error(index, f"{columns[end]} {absent} is not in {listed_in.name}{rounding_hint(absent)}")
        for piece, values in zip(pieces, (pre, post, count), strict=True):
            piece.append(values[inside])
    pre, post, count = (_drain(piece) for piece in pieces)
    counts = sparse.coo_array((count.astype(np.int64), (pre, post)), shape=(len(ids), len(ids))).tocsr()
    del pre, post, count
    counts.eliminate_zeros()
    check_input_limit(counts, ids, path)
    return sparse.csr_array((counts.data.astype(np.int32), counts.indices, counts.indptr), shape=counts.shape)


def check_input_limit(counts: sparse.csr_array, ids: np.ndarray, path: Path) -> None:
    total = abs(counts).sum(axis=0, dtype=np.int64)
    if total.max() >= limits.INPUT_SYNAPSES:
        raise InputError(
            f"{path}: neuron {ids[total.argmax()]} receives {total.max():,} synapses, "
            f"past the limit of {limits.INPUT_SYNAPSES - 1:,} that keeps its input exact"
        )


def signed_by_sender(counts: sparse.csr_array, signs: np.ndarray) -> sparse.csr_array:
    data = counts.data * np.repeat(signs, np.diff(counts.indptr))
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)


def _drain(pieces: list[np.ndarray]) -> np.ndarray:
    whole = np.concatenate(pieces)
    pieces.clear()
    return whole
