"""The connectome, packed for the kernel: one word per connection, cut by sender and receiving tile."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from fly_core.dynamics import LOOK_BACK
from fly_core.engines.fused.jit import cached
from fly_core.engines.fused.vectors import WIDTH, WORDS

# A word's low bits are a slot in the tile's inbox, laid out [vector, step, lane]; the rest are a signed count.
SLOT_BITS = 18
LARGEST_COUNT = 2 ** (31 - SLOT_BITS) - 1
LARGEST_TILE = 8192


class Wiring(NamedTuple):
    starts: np.ndarray  # [sender, tile + 1]
    words: np.ndarray


def pack(counts: sparse.csr_array, tiles: int, tile: int) -> Wiring:
    """Pack the counts for tiles of that size. A count too large for one word takes several."""
    large = counts.data[(counts.data > LARGEST_COUNT) | (counts.data < -LARGEST_COUNT)]
    size = counts.nnz + int((np.abs(large).astype(np.int64) // LARGEST_COUNT).sum())
    wiring = Wiring(np.empty((counts.shape[0], tiles + 1), np.uint32), np.zeros(size + WORDS, np.int32))
    _pack(counts.indptr, counts.indices, counts.data, tile, *wiring)
    return wiring


@cached
def _pack(
    firsts: np.ndarray, receivers: np.ndarray, counts: np.ndarray, tile: int, starts: np.ndarray, words: np.ndarray
) -> None:
    written = 0
    for sender in range(len(starts)):
        edge = firsts[sender]
        for index in range(starts.shape[1]):
            starts[sender, index] = written
            while edge < firsts[sender + 1] and receivers[edge] < (index + 1) * tile:
                vector, lane = divmod(receivers[edge] - index * tile, WIDTH)
                count = int(counts[edge])
                while count:
                    part = max(-LARGEST_COUNT, min(count, LARGEST_COUNT))
                    words[written] = (part << SLOT_BITS) + vector * LOOK_BACK * WIDTH + lane
                    written += 1
                    count -= part
                edge += 1
