"""Integrates out the weights of the omegas up to 1, for many candidates at once."""

from dataclasses import dataclass

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Floats, Ints
from .prior import SELECTED_OMEGAS, RobustPrior

# A candidate this far below the best in log probability cannot matter, even to a large study.
NEGLIGIBLE = 12.0
_SETTLED = 0.1
_MOST_STEPS = 40
_EM_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Candidates:
    """The rows of the prior's selection grid that the data leave in play."""

    rows: Ints
    weights: Floats
    """Candidates x OMEGAS."""
    log_evidence: Floats
    chances: Floats
    """Before the data."""


def integrate_weights(
    likelihoods: Reals, guess: Floats, to_beat: float, prior: RobustPrior
) -> Candidates:
    """Laplace's method, from omegas x sites likelihoods and a guess at every omega's weight.

    The log posterior is concave in the weights, so Newton's method finds its one maximum.
    """
    if len(likelihoods) == 1:
        whole = np.log(likelihoods).sum(axis=1, dtype=float)
        return Candidates(np.zeros(1, dtype=np.intp), np.ones((1, 1)), whole, np.ones(1))
    grid, pseudo = prior.selection, np.array(prior.pseudo_counts)
    size, rows = len(pseudo), np.arange(len(grid.shares))
    constant = -_log_prior_mass(pseudo)
    unselected = likelihoods[:size]
    products = (unselected[:, None] * unselected).reshape(size * size, -1).T
    free = np.tile(guess[:size] / guess[:size].sum(), (len(rows), 1))
    finished: list[tuple[Ints, Floats, Floats]] = []
    for step in range(_MOST_STEPS):
        weights = np.hstack([(1 - grid.shares[rows, None]) * free, grid.weights[rows]])
        mixed = weights.astype(likelihoods.dtype) @ likelihoods
        height = np.log(mixed).sum(axis=1) + np.log(free) @ pseudo + constant
        np.reciprocal(mixed, out=mixed)
        # Slopes and curvatures are by relative change in each weight.
        scaled = weights[:, :size]
        slopes = scaled * (mixed @ unselected.T) + pseudo
        curvature = (np.square(mixed, out=mixed) @ products).reshape(-1, size, size)
        curvature = curvature * scaled[:, :, None] * scaled[:, None] + np.diag(pseudo)
        uphill, outward = np.linalg.solve(curvature, np.stack([slopes, free], axis=2)).T
        spread = (free.T * outward).sum(axis=0)
        move = (uphill - outward * (free.T * uphill).sum(axis=0) / spread).T
        gain = (move * slopes).sum(axis=1)
        evidence = height + gain / 2 - (np.linalg.slogdet(curvature)[1] + np.log(spread)) / 2
        free = free * (1 + move / np.maximum(-move.min(axis=1, keepdims=True) / 0.8, 1))

        done = (gain < _SETTLED) | (step == _MOST_STEPS - 1)
        weights[:, :size] = (1 - grid.shares[rows, None]) * free
        to_beat = max(to_beat, (evidence - gain).max())
        matters = evidence + gain > to_beat - NEGLIGIBLE
        finished.append((rows[done & matters], weights[done & matters], evidence[done & matters]))
        rows, free = rows[matters & ~done], free[matters & ~done]
        if not len(rows):
            break
    rows, weights, evidence = (np.concatenate(part) for part in zip(*finished, strict=True))
    return Candidates(rows, weights, evidence, grid.chances[rows])


def _log_prior_mass(pseudo: Floats) -> float:
    """By Laplace's method too, so that its error in nearly empty classes cancels."""
    return float(np.log(pseudo / pseudo.sum()) @ pseudo - np.log(pseudo.prod() / pseudo.sum()) / 2)


def free_weights(likelihoods: Reals, prior: RobustPrior) -> tuple[Floats, Floats]:
    """Rounds of EM with every weight free, for each omegas x sites matrix of a stack.

    Returns the weights and their log posterior.
    """
    pseudo = np.r_[prior.pseudo_counts, np.full(len(SELECTED_OMEGAS), 0.01)].astype("f4")
    pseudo = pseudo[: likelihoods.shape[-2]]
    weights = pseudo[None]
    for _ in range(_EM_ROUNDS):
        weights = weights * ((1 / (weights @ likelihoods)) @ likelihoods.swapaxes(-1, -2)) + pseudo
    weights /= weights.sum(axis=-1, keepdims=True)
    heights = np.log(weights @ likelihoods).sum(axis=-1, dtype=float) + np.log(weights) @ pseudo
    return weights[..., 0, :], heights[..., 0]
