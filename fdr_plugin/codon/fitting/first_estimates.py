"""First estimates of the branch lengths, kappa and omega."""

import numpy as np

from ...core.arrays import Floats
from ..models import MODELS
from .surface import KAPPA, LENGTH, Point, Problem


def first_estimates(problem: Problem, lengths: Floats, kappa: float) -> Point:
    """A few steps towards M0's estimates, each setting a rate to observed over expected changes."""
    likelihood, sites = problem.likelihood, problem.n_sites
    if not problem.fixed_lengths:
        # The tree's own lengths may be missing, or in years.
        lengths = np.full(len(lengths), min(2 / len(lengths), 0.1))
    point = Point(MODELS["M0"], lengths, kappa, np.array([0.4]))
    for _ in range(4):
        times, omega = problem.times(point), float(point.values[0])
        slopes = likelihood.gradient(point.kappa, point.mixture, times)
        parts = likelihood.rates.flows(point.kappa, omega)
        expected = parts * times.sum() * sites
        by_scale = float(slopes.by_times @ times)
        kappa_ratio = _odds_ratio(
            expected[1::2].sum(), expected.sum(), point.kappa * slopes.by_kappa, by_scale
        )
        omega_ratio = _odds_ratio(
            expected[2:].sum(), expected.sum(), omega * slopes.by_omegas.sum(), by_scale
        )
        if not problem.fixed_lengths:
            lengths = np.clip(
                point.lengths + slopes.by_times * times / sites, 1e-6, LENGTH.high / 10
            )
        if not problem.fixed_kappa:
            kappa = float(np.clip(point.kappa * kappa_ratio, 1000 * KAPPA.low, KAPPA.high / 20))
        point = Point(point.model, lengths, kappa, np.clip([omega * omega_ratio], 0.001, 20))
    return point


def _odds_ratio(
    expected: float, expected_in_all: float, excess: float, excess_in_all: float
) -> float:
    """Observed over expected changes of one kind, relative to the same for the other kinds."""
    rest, rest_excess = expected_in_all - expected, excess_in_all - excess
    ratio = (max(expected + excess, 0) + 0.5) / (expected + 0.5)
    return ratio * (rest + 0.5) / (max(rest + rest_excess, 0) + 0.5)
