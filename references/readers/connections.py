"""A table of connections, summed by pair."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from references.readers.cells import Cell, sign_of, stated
from references.readers.forms import Form, columns_of
from references.readers.tables import batches, header, integers

SLOTS, LOOKED_UP_TOGETHER = 2**22, 2**20


@dataclass
class Connections:
    counts: sparse.csr_array  # [pre, post], as written
    signed: bool
    votes: np.ndarray  # each sender's synapses in exciting rows, less those in inhibiting ones


def read_connections(form: Form, path: Path, cells: list[Cell]) -> Connections:
    """Read the connections and sum them by pair. Only rows between two of the cells count."""
    ids = np.array([cell.id for cell in cells], np.int64)
    file = form.connections
    has_signs = "sign" in header(path, *file.needs)
    columns = [*file.needs, *(["sign"] if has_signs else []), *columns_of(file, path, "nt")]
    kept = [np.empty((3, 0), np.int32)]
    votes = np.zeros(len(ids), np.int64)
    for likely in _likely_rows(batches(path, *columns), ids, has_signs):
        ends = np.array([pc.index_in(end, pa.array(ids)).fill_null(-1).to_numpy() for end in likely[:2]])
        inside = (ends >= 0).all(axis=0)
        kept.append(np.array([each[inside] for each in (*ends, likely[2])], np.int32))
        if len(likely) > 3:
            np.add.at(votes, kept[-1][0], (abs(likely[2]) * likely[3])[inside])
    rows = np.concatenate(kept, axis=1)
    del kept
    counts = sparse.csr_array((rows[2], (rows[0], rows[1])), shape=(len(ids), len(ids)))
    counts.eliminate_zeros()
    return Connections(counts, form.name == "shiu" or has_signs or bool((rows[2] < 0).any()), votes)


def _likely_rows(tables: Iterator[list[pa.Array]], ids: np.ndarray, has_signs: bool) -> Iterator[list[np.ndarray]]:
    """Yield pre, post, count and any transmitter's sign, for many rows at a time.

    A row is passed over if no ID has the same remainder as one of its ends, which is much quicker than a lookup.
    """
    taken = np.bincount(ids % SLOTS, minlength=SLOTS) > 0
    waiting: list[list[np.ndarray]] = []
    for table in tables:
        pre, post, count = map(integers, table[:3])
        if has_signs:
            count = abs(count) * _each(table[3], stated)
        columns = [pre, post, count]
        if transmitters := table[3 + has_signs :]:
            columns.append(_first_sign(transmitters))
        chosen = np.flatnonzero(taken.take(post & SLOTS - 1) & taken.take(pre & SLOTS - 1))
        waiting.append([column.take(chosen) for column in columns])
        if sum(len(each[0]) for each in waiting) >= LOOKED_UP_TOGETHER:
            yield [np.concatenate(each) for each in zip(*waiting, strict=True)]
            waiting = []
    if waiting:
        yield [np.concatenate(each) for each in zip(*waiting, strict=True)]


def _first_sign(columns: list[pa.Array]) -> np.ndarray:
    signs = np.zeros(len(columns[0]), np.int64)
    for column in reversed(columns):
        own = _each(column, sign_of)
        unclear = _each(column, lambda written: written.strip().lower() in ("unclear", "unknown"))
        signs = np.where(own | unclear, own, signs)
    return signs


def _each(column: pa.Array, value_of: Callable[[str], int | None]) -> np.ndarray:
    encoded = column.cast(pa.string()).fill_null("").dictionary_encode()
    return np.array([value_of(each) for each in encoded.dictionary.to_pylist()], np.int64)[encoded.indices.to_numpy()]
