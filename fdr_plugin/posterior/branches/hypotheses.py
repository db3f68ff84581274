"""What may have happened on a branch or a foreground, as shares of its sites in each state.

The states are: as elsewhere, neutral, and selected at each of prior.SELECTED.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from . import prior

N_STATES = 2 + len(prior.SELECTED)
IS_SELECTED = np.arange(N_STATES) >= 2


@dataclass(frozen=True, eq=False)
class Hypotheses:
    shares: Floats
    """Hypotheses x states."""
    log_prior: Floats
    """Within those that have selection, and within those that have none."""
    relaxed: Floats
    strength: Ints
    """A row of prior.STRENGTHS, or -1 without selection."""

    @property
    def has_selection(self) -> Bools:
        return self.strength >= 0

    @property
    def selected(self) -> Floats:
        """Hypotheses x prior.SELECTED."""
        return self.shares[:, IS_SELECTED]


def with_relaxation(selected: Floats, chances: Floats, strengths: Ints) -> Hypotheses:
    """Crosses rows of shares at prior.SELECTED with every degree of relaxation."""
    rows, degrees = np.indices((len(selected), len(prior.RELAXED))).reshape(2, -1)
    rest, relaxed = 1 - selected[rows].sum(axis=1), prior.RELAXED[degrees]
    return Hypotheses(
        np.c_[rest * (1 - relaxed), rest * relaxed, selected[rows]],
        np.log(chances[rows] * prior.RELAXED_PRIOR[degrees]),
        relaxed,
        strengths[rows],
    )


def selection_grid() -> tuple[Floats, Floats, Ints]:
    """No selection, then each share at each strength, as the arguments of `with_relaxation`."""
    shares, strengths = np.indices((len(prior.SHARES), len(prior.STRENGTHS))).reshape(2, -1)
    selected = prior.SHARES[shares, None] * prior.STRENGTHS[strengths]
    return (
        np.vstack([np.zeros(len(prior.SELECTED)), selected]),
        np.r_[1, prior.SHARE_PRIOR[shares] * prior.STRENGTH_PRIOR[strengths]],
        np.r_[-1, strengths],
    )


ANY_SITES = with_relaxation(*selection_grid())
"""The first has neither selection nor relaxation."""


def _curve(stretches: Floats) -> Floats:
    # A Poisson count's log-likelihood needs the first three terms.
    logs = np.log(stretches)
    return np.array([np.ones(len(logs)), stretches, logs, logs**2])


_FINE = np.geomspace(prior.STRETCHES[0], prior.STRETCHES[-1], 40)
_TO_FINE = np.linalg.solve(_curve(prior.STRETCHES), _curve(_FINE))
_FROM_FINE = np.array([np.interp(_FINE, prior.STRETCHES, one) for one in np.eye(len(_TO_FINE))]).T


def over_lengths(log_likelihoods: Floats) -> tuple[Floats, Floats]:
    """Integrates over the last axis, of prior.STRETCHES, with a prior that is flat in the log.

    Returns the log evidence, and the weight of each stretch in the posterior.
    """
    evidence, posterior = normalised(log_likelihoods @ _TO_FINE)
    return evidence, posterior @ _FROM_FINE


def normalised(logs: Floats) -> tuple[Floats, Floats]:
    """Along the last axis, the log of the sum and each term's share of it."""
    peak = logs.max(axis=-1, keepdims=True)
    terms = np.exp(logs - peak)
    total = terms.sum(axis=-1, keepdims=True)
    return (peak + np.log(total))[..., 0], terms / total
