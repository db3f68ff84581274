"""A rate table from another program's grid of synonymous and nonsynonymous rates."""

import numpy as np

from ...core.arrays import Floats, Ints
from .table import RateTable

_LEAST_KNOT_RATIO = 1.5
_TRIAL_RATES = 2.0 ** (np.arange(-18, 11) / 2)
_TRIAL_MEANS = np.geomspace(0.02, 12, 321)
_TRIAL_SHAPE = 2


def table_from_grid(alpha: Floats, beta: Floats, likelihoods: Floats) -> RateTable | None:
    """From sites x grid points. None unless the grid is a full rectangle with enough rates."""
    alphas, row = np.unique(alpha, return_inverse=True)
    betas, column = np.unique(beta, return_inverse=True)
    points = np.full((len(alphas), len(betas)), -1)
    points[row, column] = np.arange(len(alpha))
    rows, columns = _spread_out(alphas), _spread_out(betas)
    if (points < 0).any() or min(len(rows), len(columns)) < 4:
        return None
    logs = np.log(np.maximum(likelihoods.T[points[np.ix_(rows, columns)]], 1e-300))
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
    """The grid's unit is arbitrary. Fit gamma synonymous rates beside free nonsynonymous ones."""
    betas = np.r_[table.nonsynonymous[0] / 10, table.nonsynonymous]
    logs = table.at(_TRIAL_RATES, np.tile(betas, (len(_TRIAL_RATES), 1)))
    cube = np.exp(np.maximum(logs - logs.max(axis=(0, 1)), -200))
    relative = _TRIAL_RATES / _TRIAL_MEANS[:, None]
    gammas = np.exp(_TRIAL_SHAPE * (np.log(relative) - relative))
    gammas /= gammas.sum(axis=1, keepdims=True)
    weights, best = np.ones(len(betas)), int(np.abs(np.log(_TRIAL_MEANS)).argmin())
    for _ in range(3):
        by_beta = np.tensordot(gammas[best], cube, 1)
        for _ in range(15):
            weights = weights * (by_beta @ (1 / (weights @ by_beta))) + 0.01
        by_rate = weights @ cube
        for stride, reach in ((16, len(gammas)), (1, 16)):
            tried = np.arange(max(best - reach, 0), min(best + reach, len(gammas)), stride)
            best = int(tried[np.log(gammas[tried] @ by_rate).sum(axis=1).argmax()])
    return float(_TRIAL_MEANS[best])
