"""Adjusted p-values. `n_tests` may exceed the p-values given; the rest then count as 1."""

import math

import numpy as np
lazy from scipy.optimize import isotonic_regression

from ..core.arrays import Floats, Ints

STOREY_LAMBDA = 0.5


def bonferroni(p_values: Floats, n_tests: int) -> Floats:
    return np.minimum(p_values * n_tests, 1.0)


def holm(p_values: Floats, n_tests: int) -> Floats:
    return k_fwer(p_values, n_tests, k=0)


def k_fwer(p_values: Floats, n_tests: int, k: int) -> Floats:
    """Lehmann and Romano's step-down, which bounds the chance of more than k false sites."""
    order = np.argsort(p_values)
    passed = np.maximum(np.arange(len(order)) - k, 0)
    scaled = p_values[order] * (n_tests - passed) / (k + 1)
    return _in_input_order(np.maximum.accumulate(scaled), order)


def benjamini_hochberg(p_values: Floats, n_tests: float) -> Floats:
    order = np.argsort(p_values)
    scaled = p_values[order] * n_tests / np.arange(1, len(order) + 1)
    return _in_input_order(np.minimum.accumulate(scaled[::-1])[::-1], order)


def benjamini_yekutieli(p_values: Floats, n_tests: int) -> Floats:
    return benjamini_hochberg(p_values, n_tests * _harmonic_number(n_tests))


def storey_pi0(p_values: Floats) -> float:
    """The share of true nulls. The finite-sample rule counts one more, and has no cap at 1."""
    above = int(np.count_nonzero(p_values > STOREY_LAMBDA))
    return (above + 1) / (len(p_values) * (1 - STOREY_LAMBDA))


def storey_q_values(p_values: Floats, pi0: float) -> Floats:
    """Only p-values up to lambda can be listed, since those above it estimated pi0."""
    q_values = np.ones_like(p_values)
    eligible = p_values <= STOREY_LAMBDA
    q_values[eligible] = benjamini_hochberg(p_values[eligible], pi0 * len(p_values))
    return q_values


def storey_local_fdr(p_values: Floats, pi0: float) -> Floats:
    """pi0 over the density of the p-values, estimated as a falling step function (Grenander)."""
    distinct, index, counts = np.unique(p_values, return_inverse=True, return_counts=True)
    inverse_density = np.diff(distinct, prepend=0.0) * len(p_values) / counts
    rising: Floats = isotonic_regression(inverse_density, weights=counts).x
    return np.minimum(pi0 * rising[index], 1.0)


def is_heavily_tied(p_values: Floats) -> bool:
    """Whether one value holds five sites or more, and over 5% of all. A printed 0 is no tie."""
    _, counts = np.unique(p_values[p_values > 0], return_counts=True)
    most = int(counts.max(initial=0))
    return most >= 5 and most > 0.05 * len(p_values)


def _harmonic_number(n: int) -> float:
    if n > 10**6:
        return math.log(n) + np.euler_gamma + 1 / (2 * n)
    return float((1 / np.arange(1, n + 1)).sum())


def _in_input_order(ranked: Floats, order: Ints) -> Floats:
    adjusted = np.empty_like(ranked)
    adjusted[order] = np.minimum(ranked, 1.0)
    return adjusted
