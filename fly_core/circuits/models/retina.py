"""From a frame to the contrast in each block of a retina."""

import numpy as np

from fly_core.engines.fused.jit import cached_from


def contrast(frames: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Return each block's standard deviation of luma, divided by its frame's largest. `frames` are RGB bytes."""
    batch, height, width, _ = frames.shape
    tops, lefts = (np.arange(blocks + 1) * size // blocks for blocks, size in zip(shape, (height, width), strict=True))
    deviations = np.empty((batch, shape[0] * shape[1]))
    _deviations(np.ascontiguousarray(frames).reshape(batch, height, -1), tops, lefts, np.empty((3, width)), deviations)
    largest = deviations.max(axis=1, keepdims=True)
    return np.asarray(deviations / np.where(largest > 0, largest, 1))


@cached_from("circuits/models/retina.py")
def _deviations(frames: np.ndarray, tops: np.ndarray, lefts: np.ndarray, scratch: np.ndarray, out: np.ndarray) -> None:
    """Write each block's standard deviation of luma into `out`.

    Luma is a whole number, taken from its block's corner, so the sums are exact and a flat block gives 0.
    """
    corners = scratch[0]
    sums = scratch[1]
    squares = scratch[2]
    columns = len(lefts) - 1
    for frame in range(len(frames)):
        for row in range(len(tops) - 1):
            first = frames[frame, tops[row]]
            for column in range(columns):
                at = 3 * lefts[column]
                for x in range(lefts[column], lefts[column + 1]):
                    corners[x] = 299 * first[at] + 587 * first[at + 1] + 114 * first[at + 2]
                    sums[x] = 0
                    squares[x] = 0
            for y in range(tops[row], tops[row + 1]):
                line = frames[frame, y]
                for x in range(len(sums)):
                    luma = 299 * line[3 * x] + 587 * line[3 * x + 1] + 114 * line[3 * x + 2] - corners[x]
                    sums[x] += luma
                    squares[x] += luma * luma
            for column in range(columns):
                total = square = 0.0
                for x in range(lefts[column], lefts[column + 1]):
                    total, square = total + sums[x], square + squares[x]
                pixels = (tops[row + 1] - tops[row]) * (lefts[column + 1] - lefts[column])
                out[frame, row * columns + column] = np.sqrt(max(square / pixels - (total / pixels) ** 2, 0.0))
