"""The robust branch-site posterior: selection on a given foreground, and not elsewhere."""

import numpy as np

from ...core.arrays import Bools, Floats
from . import prior
from .hypotheses import IS_SELECTED, normalised, over_lengths, selection_grid, with_relaxation
from .substitution import Substitution
from .weights import Weights, refit, scaled

KIND_PRIOR = np.r_[prior.NO_SELECTION, (1 - prior.NO_SELECTION) * prior.STRENGTH_PRIOR]
"""No selection on the foreground alone, and then each strength of it."""


def _foreground_omegas() -> np.ndarray:
    """States x prior.OMEGAS: the place of the foreground's omega among prior.OMEGAS."""
    own = np.arange(len(prior.OMEGAS))
    unselected = own < len(prior.UNSELECTED)
    selected = [np.where(unselected, place, own) for place in own[~unselected]]
    return np.array([own, np.maximum(own, prior.NEUTRAL), *selected])


def weigh_foreground(model: Substitution, foreground: Bools, whole_tree: Floats) -> tuple[Floats, Floats]:
    """Each kind's log evidence, and kinds x patterns of the probability of selection."""
    peak = whole_tree.max(axis=(0, 1))
    start = Weights.of(scaled(whole_tree, peak), model.counts)
    hypotheses = with_relaxation(*selection_grid())
    counts_as_selected = np.outer(IS_SELECTED, np.isin(prior.OMEGAS, prior.UNSELECTED))
    heights, positives = [], []
    for table in scaled(_log_likelihoods(model, foreground), peak):
        weights, height = refit(start, hypotheses.shares, table, model.counts)
        selected = weights.mixed(hypotheses.shares, table * counts_as_selected[:, None, :, None])
        heights.append(height)
        positives.append(selected / weights.mixed(hypotheses.shares, table))
    evidence, lengths = over_lengths(np.transpose(heights))
    positive = np.einsum("hc,chp->hp", lengths, positives)
    kinds = hypotheses.strength + 1 == np.arange(len(KIND_PRIOR))[:, None]
    by_kind, within = normalised(np.where(kinds, evidence + hypotheses.log_prior, -np.inf))
    return by_kind - np.log(np.r_[1, prior.STRENGTH_PRIOR]), within @ positive


def _log_likelihoods(model: Substitution, foreground: Bools) -> Floats:
    """Stretches x states x rates x omegas x patterns."""
    marked = _foreground_omegas()
    size = len(prior.OMEGAS)
    pairs, places = np.unique(np.arange(size) * size + marked, return_inverse=True)
    logs = np.empty((len(prior.STRETCHES), len(prior.RATES), len(pairs), len(model.counts)))
    for row, rate in enumerate(prior.RATES):
        matrices = model.background(rate)[pairs // size]
        for column, stretch in enumerate(prior.STRETCHES):
            stretched = model.matrices(rate * stretch * model.times[foreground])
            matrices[:, foreground] = stretched[pairs % size]
            logs[column, row] = model.log_likelihoods(matrices)
    return logs[:, :, places.reshape(marked.shape)].swapaxes(1, 2)
