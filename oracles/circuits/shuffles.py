"""What a shuffled control must keep of the wiring, and that it is a shuffle at all."""

from collections.abc import Iterator

import numpy as np

from references.circuits.saved import Saved

SURELY_DIFFERENT = 50  # with this many connections to move, two seeds do not shuffle alike by chance


class Shuffles:
    def __init__(self, pre: np.ndarray, post: np.ndarray, weights: np.ndarray) -> None:
        self._pre = pre
        self._post = post
        self._weights = weights
        self._seeds = dict[int, int]()
        self.shares_in_place: list[float] = []
        staying = np.minimum(1, np.bincount(pre)[pre] * (np.bincount(post)[post] / max(len(pre), 1)))
        self._movable = float((1 - staying).sum())  # about as many as random wiring of these degrees would move

    def about(self, saved: Saved, seed: int) -> Iterator[str]:
        if not np.array_equal(_by_sender(saved.pre, saved.weights), _by_sender(self._pre, self._weights)):
            yield "in the shuffle a sender's weights are not its own"
        if not np.array_equal(np.sort(saved.post), np.sort(self._post)):
            yield "in the shuffle a neuron has another number of inputs"
        if np.setdiff1d(saved.pre[saved.pre == saved.post], self._pre[self._pre == self._post]).size:
            yield "the shuffle has a new loop"
        held = saved.pairs(saved.pre, saved.post)
        moved = int((~np.isin(held, saved.pairs(self._pre, self._post))).sum())
        self.shares_in_place.append(1 - moved / max(len(held), 1))
        if moved < max(1, self._movable / 2 - 3 * self._movable**0.5):
            yield f"the shuffle moved {moved:,} connections where chance would move {self._movable:,.0f}"
        if (first := self._seeds.setdefault(hash(held.tobytes()), seed)) != seed and self._movable > SURELY_DIFFERENT:
            yield f"the shuffle is that of seed {first}"


def _by_sender(pre: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.asarray(np.array([pre, weights])[:, np.lexsort((weights, pre))])
