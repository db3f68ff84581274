"""A rate table from another program's grid of synonymous and nonsynonymous rates."""

import numpy as np

from ...core.arrays import Floats, Ints
from .prior import OMEGAS, PRIOR
from .table import RateTable
from .variation import gamma_weights
from .weights import free_weights

FEWEST_RATES = 10
"""On each axis. Between fewer, interpolation invents selection."""

_LEAST_KNOT_RATIO = 1.5
_TRIAL_RATES = np.geomspace(2**-9, 2**5, 15)
_TRIAL_MEANS = np.geomspace(0.02, 12, 25)
_TRIAL_SHAPE = 2


def table_from_grid(alpha: Floats, beta: Floats, likelihoods: Floats) -> RateTable | None:
    """From sites x grid points. None unless the grid is a full rectangle with enough rates."""
    alphas, row = np.unique(alpha, return_inverse=True)
    betas, column = np.unique(beta, return_inverse=True)
    points = np.full((len(alphas), len(betas)), -1)
    points[row, column] = np.arange(len(alpha))
    rows, columns = _spread_out(alphas), _spread_out(betas)
    if (points < 0).any() or min(points.shape) < FEWEST_RATES or min(len(rows), len(columns)) < 4:
        return None
    knots: Ints = points[rows][:, columns]
    logs = np.log(likelihoods.T[knots].clip(min=1e-300))
    mean = _mean_synonymous_rate(RateTable(alphas[rows], betas[columns], logs))
    return RateTable(alphas[rows] / mean, betas[columns] / mean, logs)


def _spread_out(rates: Floats) -> Ints:
    """Rates above zero, thinned, since curves through crowded knots swing widely beyond them."""
    kept: list[int] = []
    for index, rate in enumerate(rates):
        if rate > (rates[kept[-1]] * _LEAST_KNOT_RATIO if kept else 0):
            kept.append(index)
    return np.array(kept, dtype=np.intp)


def _mean_synonymous_rate(table: RateTable) -> float:
    """Roughly, as the grid's unit is arbitrary: gamma rates beside free nonsynonymous ones."""
    logs = table.at(_TRIAL_RATES, np.tile(OMEGAS / 2, (len(_TRIAL_RATES), 1)))
    cube = np.exp(np.maximum(logs - logs.max(axis=(0, 1)), -30))
    weights, _ = free_weights(cube.mean(axis=0), PRIOR)
    gammas = gamma_weights(_TRIAL_SHAPE, _TRIAL_RATES / _TRIAL_MEANS[:, None])
    return float(_TRIAL_MEANS[np.log(gammas @ (weights @ cube)).sum(axis=1).argmax()])
