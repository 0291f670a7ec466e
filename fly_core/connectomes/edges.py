"""From the rows of a connection table to one sparse matrix of counts."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fly_core.connectomes import transmitters
from fly_core.connectomes.forms import MALECNS, Form
from fly_core.connectomes.neurons import SIGN, rounding_hint
from fly_core.inputs import cells
from fly_core.inputs.tables import BATCH_ROWS, Batch, Reader, Table, rebatched
from fly_core.support import limits
from fly_core.support.errors import InputError

SIEVE_SIZE = 2**22
SIGN_WORDS = {"excitatory": "1", "inhibitory": "-1", "\N{MINUS SIGN}1": "-1"}


@dataclass(frozen=True)
class Edges:
    counts: sparse.csr_array  # [pre, post], as the file has them
    signed: bool  # whether the counts carry their own signs
    votes: np.ndarray  # for each sender, the synapses of its rows that excite less those of its rows that inhibit


def read_edges(form: Form, files: dict[str, Path], ids: np.ndarray, read: Reader) -> Edges:
    """Sum the rows by pair. The MaleCNS's rows of other bodies are left out; elsewhere an unknown ID is an error."""
    file = form.connections
    table = Table(files[file.part], file.columns, limits.CONNECTION_ROWS, optional=(*file.transmitters, SIGN))
    batches = _sifted(read(table), file.columns[:2], ids) if form == MALECNS else read(table)
    known = pa.array(ids)
    signed = form.signed
    votes = np.zeros(len(ids))
    pieces: tuple[list[np.ndarray], ...] = ([], [], [])
    # In large batches, because looking IDs up has a cost per call.
    for batch in _read_ahead(rebatched(batches, BATCH_ROWS)):
        ends = [cells.integers(batch, name) for name in file.columns[:2]]
        pre, post = (pc.index_in(end, known).fill_null(-1).to_numpy() for end in ends)
        inside = (pre >= 0) & (post >= 0)
        if form != MALECNS and not inside.all():
            index = inside.argmin()
            end = int(pre[index] >= 0)
            absent = ends[end][index]
            listed_in = files[form.neurons.part].name
            raise batch.error(index, f"{file.columns[end]} {absent} is not in {listed_in}{rounding_hint(absent)}")
        count = _counts(batch, file.columns[2])
        signed = signed or SIGN in batch.columns or bool((count < 0).any())
        if named := [name for name in file.transmitters if name in batch.columns]:
            votes += np.bincount(pre, abs(count) * transmitters.most_trusted(batch, named), len(ids))
        for piece, values in zip(pieces, (pre, post, count), strict=True):
            piece.append(values[inside])
    pre, post, count = (_drain(piece) for piece in pieces)
    counts = sparse.coo_array((count.astype(np.int64), (pre, post)), shape=(len(ids), len(ids))).tocsr()
    del pre, post, count
    counts.eliminate_zeros()
    check_input_limit(counts, ids, table.path)
    counts = sparse.csr_array((counts.data.astype(np.int32), counts.indices, counts.indptr), shape=counts.shape)
    return Edges(counts, signed, votes)


def _sifted(batches: Iterator[Batch], ends: tuple[str, ...], ids: np.ndarray) -> Iterator[Batch]:
    """Drop most rows with an end outside `ids`, by its low bits. Five in six of the MaleCNS's rows have one."""
    sieve = np.zeros(SIEVE_SIZE, np.bool_)
    sieve[ids & (SIEVE_SIZE - 1)] = True
    for batch in batches:
        pre, post = (sieve.take(cells.integers(batch, name) & (SIEVE_SIZE - 1)) for name in ends)
        yield batch.take(np.flatnonzero(pre & post))


def _read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Read the next batch on another thread, while the caller works on this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def _counts(batch: Batch, column: str) -> np.ndarray:
    counts = cells.counts(batch, column)
    if SIGN not in batch.columns:
        return counts
    signs, given = stated_signs(batch)
    if (wrong := np.flatnonzero(~given | ((counts < 0) & (signs > 0)))).size:
        cause = f"is 1, but {column} is negative" if given[wrong[0]] else "is empty"
        raise batch.error(wrong[0], f"{SIGN} {cause}")
    return abs(counts) * signs


def stated_signs(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Return the `sign` column, and which of its cells are filled."""
    spellings, rows = cells.distinct(batch, SIGN)
    # A lone dash could mean a minus, so it is not taken for a blank.
    blank = np.array([each.lower() in cells.BLANKS and each != "-" for each in spellings], np.bool_)
    signs = np.zeros(len(spellings), np.int8)
    for index in np.flatnonzero(~blank):
        text = SIGN_WORDS.get(spellings[index].lower(), spellings[index]).replace(",", ".")
        if not re.fullmatch(cells.NUMBER, text) or float(text) not in (-1, 0, 1):
            raise batch.error((rows == index).argmax(), f"{SIGN} {spellings[index]!r} is not -1, 0 or 1")
        signs[index] = float(text)
    return signs[rows], ~blank[rows]


def check_input_limit(counts: sparse.csr_array, ids: np.ndarray, path: Path) -> None:
    total = abs(counts).sum(axis=0, dtype=np.int64)
    if total.max() >= limits.INPUT_SYNAPSES:
        raise InputError(
            f"{path}: neuron {ids[total.argmax()]} receives {total.max():,} synapses, "
            f"past the limit of {limits.INPUT_SYNAPSES - 1:,} that keeps its input exact"
        )


def by_sender(counts: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """Sum one value for each connection over each sender."""
    sums = np.zeros(counts.shape[0], np.int64)
    senders = np.flatnonzero(np.diff(counts.indptr))
    sums[senders] = np.add.reduceat(values, counts.indptr[senders], dtype=np.int64)
    return sums


def _drain(pieces: list[np.ndarray]) -> np.ndarray:
    whole = np.concatenate(pieces)
    pieces.clear()
    return whole
