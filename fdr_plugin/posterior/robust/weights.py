"""Integrates out the weights of the omegas up to 1, for many candidates at once."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints
from . import prior

# A candidate this far below the best in log probability cannot matter, even to a large study.
_NEGLIGIBLE = 16.0
_SETTLED = 0.01
_MOST_STEPS = 40


@dataclass(frozen=True, eq=False)
class Candidates:
    """The rows of prior.SELECTION that the data leave in play."""

    rows: Ints
    weights: Floats
    """Candidates x prior.OMEGAS."""
    log_evidence: Floats


def integrate_weights(likelihoods: Floats, counts: Floats, to_beat: float) -> Candidates:
    """Laplace's method, from omegas x patterns likelihoods and each pattern's count.

    The log posterior is concave in the weights, so Newton's method finds its one maximum.
    """
    pseudo, size = prior.PSEUDO_COUNTS, len(prior.PSEUDO_COUNTS)
    unselected = likelihoods[:size]
    products = (unselected[:, None] * unselected * counts).reshape(size * size, -1).T
    rows = np.arange(len(prior.SELECTION.shares))
    free = _first_guess(likelihoods, counts)
    finished: list[tuple[Ints, Floats, Floats]] = []
    for step in range(_MOST_STEPS):
        rest = 1 - prior.SELECTION.shares[rows, None]
        weights = np.hstack([rest * free, prior.SELECTION.weights[rows]])
        mixed = weights @ likelihoods
        height = np.log(mixed) @ counts + np.log(free) @ pseudo
        np.reciprocal(mixed, out=mixed)
        # Slopes and curvatures are by relative change in each weight.
        scaled = weights[:, :size]
        slopes = scaled * (mixed @ (unselected * counts).T) + pseudo
        curvature = (np.square(mixed, out=mixed) @ products).reshape(-1, size, size)
        curvature = curvature * scaled[:, :, None] * scaled[:, None] + np.diag(pseudo)
        uphill, outward = np.linalg.solve(curvature, np.stack([slopes, free], axis=2)).T
        spread = (free.T * outward).sum(axis=0)
        move = (uphill - outward * (free.T * uphill).sum(axis=0) / spread).T
        gain = (move * slopes).sum(axis=1)
        evidence = height + gain / 2 - (np.linalg.slogdet(curvature)[1] + np.log(spread)) / 2

        done = (gain < _SETTLED) | (step == _MOST_STEPS - 1)
        finished.append((rows[done], weights[done], evidence[done]))
        to_beat = max(to_beat, (evidence - gain).max())
        going = ~done & (evidence + gain > to_beat - _NEGLIGIBLE)
        if not going.any():
            break
        move = move[going] / np.maximum(-move[going].min(axis=1, keepdims=True) / 0.8, 1)
        rows, free = rows[going], free[going] * (1 + move)
    return Candidates(*(np.concatenate(part) for part in zip(*finished, strict=True)))


def _first_guess(likelihoods: Floats, counts: Floats) -> Floats:
    weights = free_weights(likelihoods, counts)[0][: len(prior.PSEUDO_COUNTS)]
    return np.tile(weights / weights.sum(), (len(prior.SELECTION.shares), 1))


def free_weights(likelihoods: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Rounds of EM with every weight free, for each omegas x patterns matrix of a stack.

    Returns the weights and their log posterior.
    """
    pseudo = np.r_[prior.PSEUDO_COUNTS, np.full(len(prior.SELECTED_OMEGAS), 0.01)]
    weights = pseudo[None]
    for _ in range(20):
        weights = weights * ((counts / (weights @ likelihoods)) @ likelihoods.swapaxes(-1, -2))
        weights += pseudo
    weights /= weights.sum(axis=-1, keepdims=True)
    heights = np.log(weights @ likelihoods) @ counts + np.log(weights) @ pseudo
    return weights[..., 0, :], heights[..., 0]
