"""Transition probabilities for many classes and branches at once, and their exact gradient.

With R = I + Q/m, exp(Qt) is a Poisson(mt) mixture of the powers of R (uniformisation). The
powers serve every branch, so all branches cost one thin matrix product, where SciPy's `expm` takes
several square ones each. No term is negative, so tiny probabilities keep their precision.
"""

import math

import numpy as np

from ...core.arrays import Floats, Ints
from .pruning import Reals

# A branch with more expected jumps than this is halved until it fits, then squared back.
_MOST_JUMPS = 4.0
# By the bytes of a number: the error allowed in the series, and the fewest terms.
_SERIES = {4: (1e-6, 6), 8: (1e-11, 8)}
# Single precision cannot hold the product of two smaller probabilities.
_FLOOR = {4: 1e-16, 8: 0.0}


class Transitions:
    """`matrices[k, b, j, i]` is the probability of going from i to j in class k and `times[b]`."""

    def __init__(self, generators: Floats, times: Floats, out: Reals) -> None:
        classes, size, _ = generators.shape
        pace = np.maximum(-generators.diagonal(axis1=1, axis2=2).min(axis=1), 1e-300)
        self._pace = pace[:, None]
        jumps = self._pace * times
        self._halvings = np.ceil(np.log2(np.maximum(jumps / _MOST_JUMPS, 1)))
        jumps = jumps / 2.0**self._halvings
        terms, floor = _terms_needed(float(jumps.max()), out.itemsize), _FLOOR[out.itemsize]

        powers = self._powers = np.empty((classes, terms, size, size), out.dtype)
        powers[:, 0] = np.eye(size)
        powers[:, 1] = generators.swapaxes(1, 2) / pace[:, None, None] + np.eye(size)
        powers[:, :2] += floor
        stacked, known = powers.reshape(classes, -1, size), 1
        while known < terms - 1:
            more = min(known, terms - 1 - known)
            new = stacked[:, (known + 1) * size : (known + 1 + more) * size]
            np.matmul(stacked[:, size : (more + 1) * size], powers[:, known], out=new)
            known += more

        ratios = jumps[..., None] / np.maximum(np.arange(terms), 1)
        ratios[..., 0] = np.exp(-jumps)
        poisson = ratios.cumprod(axis=2)
        self._poisson = np.where(poisson > floor, poisson, 0).astype(out.dtype)

        self.matrices = out
        np.matmul(self._poisson, _flat(powers), out=_flat(out))
        self._squared: list[tuple[tuple[Ints, ...], Reals]] = []
        for level in range(int(self._halvings.max())):
            long = np.nonzero(self._halvings > level)
            halves = out[long]
            out[long] = halves @ halves
            self._squared.append((long, halves))

    def backward(self, by_matrix: Reals) -> tuple[Floats, Floats]:
        """From a gradient by `matrices`, which is used up, those by generators and times."""
        for long, halves in reversed(self._squared):
            outer, turned = by_matrix[long], halves.swapaxes(1, 2)
            by_matrix[long] = outer @ turned + turned @ outer
        powers, flat = self._powers, _flat(by_matrix)
        classes, terms, size, _ = powers.shape
        by_poisson = flat @ _flat(powers).swapaxes(1, 2)
        by_jumps = (self._poisson[..., :-1] * np.diff(by_poisson)).sum(axis=2, dtype=float)

        by_power = (self._poisson.swapaxes(1, 2) @ flat).reshape(powers.shape)
        step = np.ascontiguousarray(powers[:, 1].swapaxes(1, 2))
        for power in range(terms - 1, 1, -1):
            by_power[:, power - 1] += by_power[:, power] @ step
        by_step = by_power[:, 1:].reshape(classes, -1, size).swapaxes(1, 2)
        by_step = by_step @ powers[:, :-1].reshape(classes, -1, size)
        by_times = by_jumps * self._pace / 2.0**self._halvings
        return by_step / self._pace[..., None], by_times.sum(axis=0)


def transition_matrices(generators: Floats, times: Floats, precision: type = np.float32) -> Reals:
    out: Reals = np.empty((len(generators), len(times), *generators.shape[1:]), precision)
    return Transitions(generators, times, out).matrices


def _flat(matrices: Reals) -> Reals:
    return matrices.reshape(*matrices.shape[:2], -1)


def _terms_needed(jumps: float, itemsize: int) -> int:
    error, terms = _SERIES[itemsize]
    while jumps**terms / math.factorial(terms) > error:
        terms += 1
    return terms
