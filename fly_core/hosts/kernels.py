"""A Qwen3.5's layers in plain loops, for hosts so small that PyTorch's calls would cost more than their sums.

Matrices are [input, output], gains have their 1 added, and every array is fp32. States are updated in place.
"""

import numba
import numpy as np

from fly_core.engines.fused.jit import cached_with_arrays

ONE = np.float32(1)
L2_EPS = np.float32(1e-6)
_helper = numba.njit(nogil=True, error_model="numpy")


@_helper
def _project(rows: np.ndarray, matrix: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """Add `rows @ matrix` to `onto`, by plain loops.

    BLAS would leave threads spinning on the cores that step the fly.
    """
    for row in range(len(rows)):
        sums = onto[row]
        for source in range(len(matrix)):
            value = rows[row, source]
            weights = matrix[source]
            for target in range(len(sums)):
                sums[target] += value * weights[target]
    return onto


@_helper
def _normalize(values: np.ndarray, gain: np.ndarray, eps: float) -> None:
    squares = np.float32(0)
    for value in values:
        squares += value * value
    scale = ONE / np.sqrt(squares / np.float32(len(values)) + np.float32(eps))
    for index in range(len(values)):
        values[index] *= scale * gain[index]


@_helper
def _read(hidden: np.ndarray, gain: np.ndarray, eps: float, matrix: np.ndarray) -> np.ndarray:
    normed = hidden.copy()
    for row in range(len(normed)):
        _normalize(normed[row], gain, eps)
    return _project(normed, matrix, np.zeros((len(hidden), matrix.shape[1]), np.float32))


@_helper
def _sigmoid(value: np.float32) -> np.float32:
    return ONE / (ONE + np.exp(-value))


@cached_with_arrays
def mlp(hidden: np.ndarray, eps: float, gain: np.ndarray, gate_and_up: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Add an MLP's output to `hidden`, and return its neurons' activations."""
    both = _read(hidden, gain, eps, gate_and_up)
    size = len(down)
    neurons = np.empty((len(hidden), size), np.float32)
    for row in range(len(hidden)):
        for index in range(size):
            neurons[row, index] = both[row, index] * _sigmoid(both[row, index]) * both[row, size + index]
    _project(neurons, down, hidden)
    return neurons


@cached_with_arrays
def delta_net(
    hidden: np.ndarray,
    fly_tokens: np.ndarray,
    window: np.ndarray,
    state: np.ndarray,
    eps: float,
    gain: np.ndarray,
    inward: np.ndarray,
    taps: np.ndarray,
    decays: np.ndarray,
    biases: np.ndarray,
    head_gain: np.ndarray,
    outward: np.ndarray,
) -> None:
    """Add a gated delta net's output to `hidden`.

    `hidden` has text alone, and `fly_tokens` says how many come before each token. `inward` gives qkv, z, b and a.
    """
    heads, key_dims, value_dims = state.shape
    channels, span = window.shape
    keys_at = (channels - heads * value_dims) // 2
    gates_at = channels + heads * value_dims
    projected = _read(hidden, gain, eps, inward)
    mixed = np.empty(channels, np.float32)
    change = np.empty(value_dims, np.float32)
    shown = np.zeros((len(hidden), heads * value_dims), np.float32)
    for token in range(len(hidden)):
        own = projected[token]
        shift = 1 + fly_tokens[token]
        for channel in range(channels):
            total = np.float32(0)
            for tap in range(span):
                earlier = window[channel, tap + shift] if tap + shift < span else np.float32(0)
                window[channel, tap] = own[channel] if tap == span - 1 else earlier
                total += window[channel, tap] * taps[channel, tap]
            mixed[channel] = total * _sigmoid(total)
        for start in range(0, 2 * keys_at, key_dims):
            squares = L2_EPS
            for dim in range(start, start + key_dims):
                squares += mixed[dim] * mixed[dim]
            scale = ONE / np.sqrt(squares * np.float32(key_dims if start < keys_at else 1))
            for dim in range(start, start + key_dims):
                mixed[dim] *= scale
        for head in range(heads):
            query_at = head // (heads * key_dims // keys_at) * key_dims
            at = head * value_dims
            pace = own[gates_at + heads + head] + biases[head]
            kept = np.exp(-decays[head] * (pace if pace > 20 else np.log1p(np.exp(pace))))
            write = _sigmoid(own[gates_at + head])
            memory = state[head]
            out = shown[token, at : at + value_dims]
            for dim in range(value_dims):
                change[dim] = mixed[2 * keys_at + at + dim]
            for row in range(key_dims):
                key = mixed[keys_at + query_at + row]
                for dim in range(value_dims):
                    memory[row, dim] *= kept
                    change[dim] -= key * memory[row, dim]
            for row in range(key_dims):
                key = write * mixed[keys_at + query_at + row]
                query = mixed[query_at + row]
                for dim in range(value_dims):
                    memory[row, dim] += key * change[dim]
                    out[dim] += query * memory[row, dim]
            _normalize(out, head_gain, eps)
            for dim in range(value_dims):
                out[dim] *= own[channels + at + dim] * _sigmoid(own[channels + at + dim])
    _project(shown, outward, hidden)


@_helper
def _place(head: np.ndarray, gain: np.ndarray, eps: float, position: int, frequencies: np.ndarray) -> None:
    _normalize(head, gain, eps)
    for first in range(len(frequencies)):
        second = first + len(frequencies)
        angle = np.float32(position) * frequencies[first]
        cosine, sine = np.cos(angle), np.sin(angle)
        head[first], head[second] = (
            head[first] * cosine - head[second] * sine,
            head[second] * cosine + head[first] * sine,
        )


@cached_with_arrays
def attention(
    hidden: np.ndarray,
    first_asking: int,
    keys: np.ndarray,
    values: np.ndarray,
    eps: float,
    gain: np.ndarray,
    inward: np.ndarray,
    query_gain: np.ndarray,
    key_gain: np.ndarray,
    frequencies: np.ndarray,
    outward: np.ndarray,
) -> None:
    """Add gated attention's output to `hidden`.

    `keys` and `values` end in room for these tokens. Those before `first_asking` get no output.
    """
    groups, length, dims = keys.shape
    projected = _read(hidden, gain, eps, inward)
    heads = len(outward) // dims
    scores = np.empty(length, np.float32)
    shown = np.zeros((len(hidden), heads * dims), np.float32)
    for token in range(len(hidden)):
        own = projected[token]
        position = length - len(hidden) + token
        for group in range(groups):
            for dim in range(dims):
                keys[group, position, dim] = own[(2 * heads + group) * dims + dim]
                values[group, position, dim] = own[(2 * heads + groups + group) * dims + dim]
            _place(keys[group, position], key_gain, eps, position, frequencies)
        for head in range(heads if token >= first_asking else 0):
            group = head // (heads // groups)
            query = own[2 * head * dims : (2 * head + 1) * dims]
            _place(query, query_gain, eps, position, frequencies)
            top = np.float32(-np.inf)
            total = 0.0
            out = np.zeros(dims)
            for seen in range(position + 1):
                score = np.float32(0)
                for dim in range(dims):
                    score += query[dim] * keys[group, seen, dim]
                scores[seen] = score / np.sqrt(np.float32(dims))
                top = max(top, scores[seen])
            for seen in range(position + 1):
                share = np.exp(scores[seen] - top)
                total += share
                for dim in range(dims):
                    out[dim] += share * values[group, seen, dim]
            for dim in range(dims):
                shown[token, head * dims + dim] = out[dim] / total * _sigmoid(own[(2 * head + 1) * dims + dim])
    _project(shown[first_asking:], outward, hidden[first_asking:])
