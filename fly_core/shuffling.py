"""Control wiring: the same senders, counts and degrees, with the receivers dealt out anew."""

import numpy as np
from scipy import sparse

from fly_core.engines.fused.jit import cached_from

TRIES = 200
MENDED_AT_ONCE = 256


def shuffled(counts: sparse.csr_array, seed: int, number: int) -> sparse.csr_array:
    """Each count stays with its sender, and every neuron keeps its number of connections in and out.

    A connection that lands on its sender, or on a pair that has one, swaps receivers with another. Only in wiring so
    dense that no swap is found does it stay, and then the pair's counts add up.
    """
    random = np.random.default_rng([seed, number])
    receivers = random.permutation(counts.indices)
    marks, sender = np.full(counts.shape[0], -1, np.int64), 0
    while sender < counts.shape[0] and counts.nnz:
        partners = random.integers(counts.nnz, size=TRIES * MENDED_AT_ONCE)
        sender = _mend(counts.indptr, receivers, sender, marks, partners)
    control = sparse.csr_array((counts.data.copy(), receivers, counts.indptr.copy()), shape=counts.shape)
    control.sum_duplicates()
    return control


@cached_from("shuffling.py")
def _mend(starts: np.ndarray, receivers: np.ndarray, first: int, marks: np.ndarray, partners: np.ndarray) -> int:
    """Goes through the senders from `first` on, and returns the one at which it has used up `partners`."""
    used = 0
    for sender in range(first, len(marks)):
        if used >= len(partners):
            return sender
        held, seen = 2 * sender, 2 * sender + 1
        for entry in range(starts[sender], starts[sender + 1]):
            marks[receivers[entry]] = held
        marks[sender] = seen
        for entry in range(starts[sender], starts[sender + 1]):
            for _ in range(TRIES * (marks[receivers[entry]] == seen)):
                partner, used = partners[used % len(partners)], used + 1
                if marks[receivers[partner]] < held and _could_take(starts, receivers, partner, receivers[entry]):
                    receivers[entry], receivers[partner] = receivers[partner], receivers[entry]
                    break
            marks[receivers[entry]] = seen
    return len(marks)


@cached_from("shuffling.py")
def _could_take(starts: np.ndarray, receivers: np.ndarray, entry: int, receiver: int) -> bool:
    sender, taken = np.searchsorted(starts, entry, "right") - 1, False
    for other in range(starts[sender], starts[sender + 1]):
        taken |= receivers[other] == receiver
    return bool(sender != receiver and not taken)
