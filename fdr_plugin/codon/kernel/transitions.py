"""Transition probabilities for many branches at once, and their exact gradient.

With R = I + Q/m, exp(Qt) is a Poisson(mt) mixture of the powers of R (uniformisation). The
powers serve every branch, so all branches cost one thin matrix product. No term is negative, so
the tiny probabilities of multiple changes on short branches keep their precision.
"""

import math

import numpy as np

from ...core.arrays import Floats, Ints

# A branch with more expected jumps than this is halved until it fits, then squared back.
_MOST_JUMPS = 3.0
_TRUNCATION = 1e-11
_LEAST_TERMS = 8


class Transitions:
    """`matrices[b, j, i]` is the probability of going from i to j in `times[b]`."""

    def __init__(self, generator: Floats, times: Floats, out: Floats | None = None) -> None:
        size = len(generator)
        self._pace = max(-float(generator.diagonal().min()), 1e-300)
        jumps = self._pace * times
        self._halvings = np.ceil(np.log2(np.maximum(jumps / _MOST_JUMPS, 1))).astype(int)
        jumps = jumps / 2.0**self._halvings
        terms = _terms_needed(float(jumps.max()))

        self._powers = np.empty((terms, size, size))
        self._powers[0] = np.eye(size)
        self._powers[1] = self._powers[0] + generator.T / self._pace
        for power in range(2, terms):
            np.dot(self._powers[power - 1], self._powers[1], out=self._powers[power])

        ratios = np.empty((len(times), terms))
        ratios[:, 0] = np.exp(-jumps)
        ratios[:, 1:] = jumps[:, None] / np.arange(1, terms)
        self._poisson = ratios.cumprod(axis=1)

        self.matrices = np.empty((len(times), size, size)) if out is None else out
        flat = self.matrices.reshape(len(times), -1)
        np.matmul(self._poisson, self._powers.reshape(terms, -1), out=flat)
        self._squared: list[tuple[Ints, Floats]] = []
        for level in range(self._halvings.max()):
            branches = np.flatnonzero(self._halvings > level)
            halves = self.matrices[branches]
            self.matrices[branches] = halves @ halves
            self._squared.append((branches, halves))

    def backward(self, by_matrix: Floats) -> tuple[Floats, Floats]:
        """From a gradient by `matrices`, which is used up, those by the generator and the times."""
        for branches, halves in reversed(self._squared):
            outer, turned = by_matrix[branches], halves.transpose(0, 2, 1)
            by_matrix[branches] = outer @ turned + turned @ outer
        flat = by_matrix.reshape(len(by_matrix), -1)
        by_poisson = flat @ self._powers.reshape(len(self._powers), -1).T
        by_jumps = (self._poisson[:, :-1] * np.diff(by_poisson, axis=1)).sum(axis=1)

        by_power = (self._poisson.T @ flat).reshape(self._powers.shape)
        step = self._powers[1].T
        for power in range(len(by_power) - 1, 1, -1):
            by_power[power - 1] += np.dot(by_power[power], step)
        size = len(step)
        by_step = by_power[1:].reshape(-1, size).T @ self._powers[:-1].reshape(-1, size)
        return by_step / self._pace, by_jumps * self._pace / 2.0**self._halvings


def _terms_needed(jumps: float) -> int:
    terms = _LEAST_TERMS
    while jumps**terms / math.factorial(terms) > _TRUNCATION:
        terms += 1
    return terms
