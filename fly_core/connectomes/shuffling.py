"""Control wiring: the same senders, counts and degrees, with the receivers dealt out anew."""

import numpy as np
from scipy import sparse

from fly_core.engines.fused.jit import cached_from

TRIES = 200
MENDED_AT_ONCE = 256
SWAPS = 10


def shuffled(counts: sparse.csr_array, seed: int, number: int) -> sparse.csr_array:
    """Shuffle the receivers. Each count stays with its sender, and every neuron keeps its degrees in and out.

    A connection that lands on its sender, or on a pair that has one, swaps receivers with another. Only in wiring so
    dense that no swap is found does it stay, and then the pair's counts add up.
    """
    random = np.random.default_rng([seed, number])
    receivers = random.permutation(counts.indices)
    marks = np.full(counts.shape[0], -1, np.int64)
    sender = 0
    while sender < counts.shape[0] and counts.nnz:
        partners = random.integers(counts.nnz, size=TRIES * MENDED_AT_ONCE)
        sender = _mend(counts.indptr, receivers, sender, marks, partners)
    control = sparse.csr_array((counts.data.copy(), receivers, counts.indptr.copy()), shape=counts.shape)
    control.sum_duplicates()
    return control


@cached_from("connectomes/shuffling.py")
def _mend(starts: np.ndarray, receivers: np.ndarray, first: int, marks: np.ndarray, partners: np.ndarray) -> int:
    """Swap away self-connections and repeated pairs, for the senders from `first` on.

    Returns the sender at which it has used up `partners`.
    """
    used = 0
    for sender in range(first, len(marks)):
        if used >= len(partners):
            return sender
        held = 2 * sender
        seen = 2 * sender + 1
        for entry in range(starts[sender], starts[sender + 1]):
            marks[receivers[entry]] = held
        marks[sender] = seen
        for entry in range(starts[sender], starts[sender + 1]):
            tries = TRIES if marks[receivers[entry]] == seen else 0
            for _ in range(tries):
                partner = partners[used % len(partners)]
                used += 1
                if marks[receivers[partner]] < held and _is_free(
                    starts, receivers, np.searchsorted(starts, partner, "right") - 1, receivers[entry]
                ):
                    receivers[entry], receivers[partner] = receivers[partner], receivers[entry]
                    break
            marks[receivers[entry]] = seen
    return len(marks)


@cached_from("connectomes/shuffling.py")
def _is_free(starts: np.ndarray, receivers: np.ndarray, sender: int, receiver: int) -> bool:
    taken = False
    for other in range(starts[sender], starts[sender + 1]):
        taken |= receivers[other] == receiver
    return bool(sender != receiver and not taken)


def swapped(senders: np.ndarray, receivers: np.ndarray, seed: int) -> np.ndarray:
    """New receivers for connections in order of sender, after ten swaps for each that make no loop and no double.

    Unlike `shuffled`, it never merges two connections. Wiring so dense that few swaps are possible gets fewer.
    """
    random = np.random.default_rng(seed)
    receivers = receivers.copy()
    size = len(senders)
    starts = np.searchsorted(senders, np.arange(senders.max(initial=0) + 2))
    wanted = SWAPS * size
    for _ in range(TRIES if size else 0):
        wanted -= _swap(starts, senders, receivers, random.integers(size, size=(size, 2)), wanted)
        if not wanted:
            break
    return receivers


@cached_from("connectomes/shuffling.py")
def _swap(starts: np.ndarray, senders: np.ndarray, receivers: np.ndarray, pairs: np.ndarray, most: int) -> int:
    done = 0
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        if (
            done < most
            and _is_free(starts, receivers, senders[one], receivers[other])
            and _is_free(starts, receivers, senders[other], receivers[one])
        ):
            receivers[one], receivers[other] = receivers[other], receivers[one]
            done += 1
    return done
