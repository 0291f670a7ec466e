"""The fixed arrays that the kernel works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from fly_core.dynamics import LOOK_BACK

# Threads may be a block apart, so the log keeps more than two blocks of steps.
LOG_STEPS = 64
CACHE_LINE_BYTES = 64
CACHE_LINE_WORDS = CACHE_LINE_BYTES // 4


class Numbers(NamedTuple):
    slow_lift: np.float32
    slow_rate: np.float32
    fast_lift: np.float32
    fast_rate: np.float32
    adaptation_lift: np.float32
    adaptation_rate: np.float32
    floor: np.float32
    threshold: np.float32


class Cells(NamedTuple):
    """By neuron, padded to whole tiles."""

    slow: np.ndarray
    fast: np.ndarray
    adaptation: np.ndarray
    tonic: np.ndarray  # drive plus floor, in synapses
    wait: np.ndarray  # TICKs still to pass without input; -1 once the last spike has left the ring
    peak: np.ndarray  # the membrane at the last spike, before its reset


class Wiring(NamedTuple):
    """A lane is the run of tiles that one thread owns."""

    lane_tiles: np.ndarray  # [lane + 1] first tiles
    starts: np.ndarray  # [sender, lane + 1] first connections into each lane
    receivers: np.ndarray
    counts: np.ndarray


class Mail(NamedTuple):
    """A block's synaptic events, sorted into one bag per tile and then summed into the lane's inbox."""

    bag_starts: np.ndarray
    bag_ends: np.ndarray  # [lane, tile]
    slots: np.ndarray  # where in the inbox each event goes
    amounts: np.ndarray
    inboxes: np.ndarray  # [lane, step * tile size + neuron]


class Log(NamedTuple):
    """Recent spikes. Each lane writes from its own first neuron on, so that no burst can overflow."""

    neurons: np.ndarray  # [step % LOG_STEPS, ...]
    sizes: np.ndarray  # [lane, step % LOG_STEPS]


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE_BYTES, np.uint8)
    return raw[-raw.ctypes.data % CACHE_LINE_BYTES :][:size].view(dtype).reshape(shape)


def new_cells(padded: int) -> Cells:
    return Cells(*(aligned_zeros((padded,), np.float32) for _ in Cells._fields))


def new_wiring(counts: sparse.csr_array, tiles: int, tile: int, lanes: int) -> Wiring:
    lane_tiles = np.arange(lanes + 1) * tiles // lanes
    starts = np.empty((counts.shape[0], lanes + 1), np.uint32)
    starts[:, 0], starts[:, -1] = counts.indptr[:-1], counts.indptr[1:]
    for lane in range(1, lanes):
        starts[:, lane] = _first_at_least(counts, lane_tiles[lane] * tile)
    return Wiring(lane_tiles, starts, counts.indices.astype(np.int32, copy=False).view(np.uint32), counts.data)


def _first_at_least(counts: sparse.csr_array, receiver: int) -> np.ndarray:
    """A binary search in every sender's connections at once."""
    low, high = counts.indptr[:-1].astype(np.int64), counts.indptr[1:].astype(np.int64)
    while (open_rows := np.flatnonzero(low < high)).size:
        middle = (low[open_rows] + high[open_rows]) // 2
        below = counts.indices[middle] < receiver
        low[open_rows[below]], high[open_rows[~below]] = middle[below] + 1, middle[~below]
    return low


def new_mail(counts: sparse.csr_array, tiles: int, tile: int, lanes: int) -> Mail:
    """A neuron spikes at most once in a block, so a bag with room for all its tile's connections cannot overflow."""
    incoming = np.zeros(tiles * tile, np.int64)
    for first in range(0, counts.nnz, 2**20):  # in pieces, because bincount widens its input
        incoming += np.bincount(counts.indices[first : first + 2**20], minlength=len(incoming))
    bag_starts = np.cumsum([0, *incoming.reshape(tiles, tile).sum(axis=1)]).astype(np.uint32)
    return Mail(
        bag_starts,
        aligned_zeros((lanes, tiles + CACHE_LINE_WORDS), np.uint32),
        np.empty(counts.nnz, np.uint32),
        np.empty(counts.nnz, np.float32),
        aligned_zeros((lanes, LOOK_BACK * tile), np.float32),
    )


def new_log(padded: int, lanes: int) -> Log:
    return Log(np.zeros((LOG_STEPS, padded), np.int32), aligned_zeros((lanes, LOG_STEPS), np.int32))
