"""The four rate models in float64. States are [neuron, batch].

    r = g(v);  m = W r;  v <- (1 - a) v + a phi(s r + k m + b + u)

Each value comes with its terms: the sum of the absolute values of all that was added up to make it.
"""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from references.circuits.saved import Saved

TOLERANCE = 1e-5  # of the terms
UNDERFLOW = 1e-30

Summed: TypeAlias = tuple[np.ndarray, np.ndarray]  # a value and its terms


def affine(matrix: Any, x: Summed, bias: Any = 0.0) -> Summed:
    return matrix @ x[0] + bias, abs(matrix) @ x[1] + abs(bias)


def for_long_sums(lengths: np.ndarray) -> np.ndarray:
    """Return the factor by which to widen the terms of sums of these lengths.

    Equal terms all round the same way, so n of them can lose n / 2^24 of their total.
    """
    return np.asarray(np.maximum(1, (lengths[:, None] + 8) / 2**24 / TOLERANCE))


def exact(x: np.ndarray) -> Summed:
    return x, abs(x)


class Model:
    steps = 4
    s = 0.0
    chaotic = False
    a: Any
    k: Any
    b: Any = 0.0

    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.size = len(saved.ids)
        self.w = self.matrix(saved.weights)
        self.w_abs = abs(self.w)
        self.long = for_long_sums(np.bincount(saved.post, minlength=self.size))

    def matrix(self, weights: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((weights, (self.saved.post, self.saved.pre)), shape=(self.size, self.size))

    def g(self, v: np.ndarray) -> np.ndarray:
        return v

    def phi(self, x: np.ndarray) -> np.ndarray:
        return x

    def m(self, r: np.ndarray) -> Summed:
        return self.w @ r, self.long * (self.w_abs @ abs(r))

    def step(self, v: np.ndarray, u: Summed) -> tuple[np.ndarray, np.ndarray]:
        """Return the next state, and how far from it fp32 may be.

        phi is monotone, so its values at the ends of an interval bound the error that it passes on.
        """
        m, m_terms = self.m(r := self.g(v))
        x = self.s * r + self.k * m + self.b + u[0]
        slack = TOLERANCE * (self.s * abs(r) + self.k * m_terms + abs(self.b) + u[1])
        y = self.phi(x)
        passed_on = np.maximum(self.phi(x + slack) - y, y - self.phi(x - slack))
        return (1 - self.a) * v + self.a * y, self.a * passed_on + TOLERANCE * (abs(v) + self.a * abs(y)) + UNDERFLOW

    def begin(self) -> None:
        pass

    def drive(self, shown: np.ndarray) -> Summed:
        raise NotImplementedError

    def read(self, v: np.ndarray) -> Summed:
        """Return the model's outputs and their terms, as [action, batch]."""
        raise NotImplementedError

    def took(self, actions: np.ndarray) -> None:
        pass


class Recall(Model):
    steps = 1
    a = 1.0
    s = 0.95
    k = 0.02

    def __init__(self, saved: Saved) -> None:
        super().__init__(saved)
        self.passes = [self.matrix(saved.weights * np.exp(each)) for each in saved["log_scales"]]

    def phi(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(np.tanh(x))

    def m(self, r: np.ndarray) -> Summed:
        m = exact(r)
        for matrix, bias in zip(self.passes, self.saved["biases"], strict=True):
            total, terms = affine(matrix, m, bias)
            m = np.maximum(total, 0), terms * (total > -TOLERANCE * terms)  # what is surely cut off is exactly 0
        return m

    def drive(self, shown: np.ndarray) -> Summed:
        return affine(self.saved["input.weight"], exact(shown.T), self.saved["input.bias"][:, None])

    def read(self, v: np.ndarray) -> Summed:
        return affine(self.saved["readout.weight"], exact(v), self.saved["readout.bias"][:, None])


class Cartpole(Model):
    a = 0.5
    k = 1.0

    def __init__(self, saved: Saved) -> None:
        super().__init__(saved)
        side = (saved.sides == "R").astype(int) - (saved.sides == "L")
        angle, rate, drift = (side * saved.has_role(role) for role in ("angle", "rate", "drift"))
        self.hearing = np.transpose([angle, rate, -drift, angle, angle]).astype(float)
        self.steering = np.array([saved.has_role("steering") & (side == each) for each in (-1, 1)], float)

    def drive(self, shown: np.ndarray) -> Summed:
        x, speed, angle, rate = np.clip(shown[:, :4] / [2.4, 3, 0.21, 3.5], -1, 1).T
        return affine(self.hearing, exact(shown[:, 4:].T * [angle, rate, speed, x, speed]))

    def read(self, v: np.ndarray) -> Summed:
        sums, terms = affine(self.steering, exact(v))
        return sums, terms * for_long_sums(self.steering.sum(axis=1))


class Xox(Model):
    def __init__(self, saved: Saved) -> None:
        super().__init__(saved)
        self.a = 1 / (1 + np.exp(-saved["leak_logits"]))
        self.k = 3 * np.exp(saved["log_gains"])
        self.b = saved["biases"]

    def phi(self, x: np.ndarray) -> np.ndarray:
        return np.asarray(x / (1 + abs(x)))

    def drive(self, shown: np.ndarray) -> Summed:
        self.taken = shown.T != 0
        state, square = np.divmod(self.saved.arrays["model.channels"], 9)
        return exact(np.where(shown.T[square] == state[:, None], 2.0, -1.0) * self.saved.has_role("inputs")[:, None])

    def read(self, v: np.ndarray) -> Summed:
        read = v[self.saved.arrays["model.readers"]]
        centres = self.saved["centres"]
        logits, terms = affine(self.saved["projection"].T, (read - centres, abs(read) + abs(centres)))
        return np.where(self.taken, -np.inf, logits), terms


class Platformer(Model):
    steps = 6
    a = 1 - np.exp(-1 / 3)
    k = 0.5
    b = 0.5
    chaotic = True

    def g(self, v: np.ndarray) -> np.ndarray:
        return np.asarray(np.clip(v, 0, 1))

    def begin(self) -> None:
        self.contrast: Any = None
        self.map: Any = None
        self.history: list[np.ndarray] = []
        self.actions: Any = -1

    def drive(self, shown: np.ndarray) -> Summed:
        luma = shown @ np.array([299.0, 587.0, 114.0])
        arrays = self.saved.arrays
        rows, columns = (
            [*pairwise(np.arange(n + 1) * size // n)]
            for n, size in zip(arrays["places.retina"], luma.shape[1:], strict=True)
        )
        c = np.array(
            [luma[:, top:bottom, left:right].std(axis=(1, 2)) for top, bottom in rows for left, right in columns]
        )
        c /= np.maximum(c.max(axis=0), UNDERFLOW)
        d = c - (c if self.contrast is None else self.contrast)
        self.contrast = c
        parts = [c, -0.5 + 0 * c, 1.5 * d] if self.saved.cut == "patches" else [0.2 + 0 * c, 0.8 * c, 1.5 * d]
        u, terms = np.zeros((2, self.size, len(shown)))
        for whole, by_block in ((u, np.sum(parts, axis=0)), (terms, np.abs(parts).sum(axis=0))):
            whole[arrays["roles.inputs"]] = by_block[arrays["places.blocks"]]
        return u, terms

    def means(self, r: np.ndarray, role: str, places: str, shape: str) -> np.ndarray:
        arrays = self.saved.arrays
        where = arrays[f"places.{places}"]
        sums = np.zeros((arrays[f"places.{shape}"].prod(), r.shape[1]))
        np.add.at(sums, where, r[arrays[f"roles.{role}"]])
        return np.asarray(sums / np.maximum(np.bincount(where, minlength=len(sums)), 1)[:, None])

    def read(self, v: np.ndarray) -> Summed:
        saved = self.saved
        now = self.means(self.g(v), "outputs", "cells", "map")
        change = now - (now if self.map is None else self.map)
        self.map = now
        features = np.vstack([now, change, self.means(self.g(v), "inputs", "blocks", "retina")])
        self.history = [*(self.history or [features] * 4)[1:], features]
        last = np.arange(len(saved["policy.head.bias"]))[:, None] == np.broadcast_to(self.actions, v.shape[1])
        x = np.vstack([*self.history, last]) - saved["policy.means"][:, None]
        x = np.clip(x / np.sqrt(saved["policy.variances"][:, None] + 1e-8), -6, 6)
        for layer in ("policy.trunk.0", "policy.trunk.2"):
            x = np.tanh(saved[f"{layer}.weight"] @ x + saved[f"{layer}.bias"][:, None])
        # A hidden unit's own rounding does not shrink with its value, so each counts in full.
        return affine(saved["policy.head.weight"], (x, np.ones_like(x)), saved["policy.head.bias"][:, None])

    def took(self, actions: np.ndarray) -> None:
        self.actions = actions


def model_of(saved: Saved) -> Model:
    return {"recall": Recall, "cartpole": Cartpole, "xox": Xox, "platformer": Platformer}[saved.experiment](saved)
