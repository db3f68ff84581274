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
    strength: Ints
    """A row of prior.STRENGTHS, or -1 without selection."""

    @property
    def has_selection(self) -> Bools:
        return self.strength >= 0

    @property
    def selected(self) -> Floats:
        """Hypotheses x prior.SELECTED."""
        return self.shares[:, IS_SELECTED]


def with_relaxation(selected: Floats) -> Floats:
    """Hypotheses x states: each row of shares at prior.SELECTED with each of prior.RELAXED."""
    rest = 1 - selected.sum(axis=1, keepdims=True)
    unselected = np.kron(rest, np.c_[1 - prior.RELAXED, prior.RELAXED])
    return np.hstack([unselected, np.repeat(selected, len(prior.RELAXED), axis=0)])


def selection_grid() -> tuple[Floats, Floats, Ints]:
    """No selection, then each share at each strength, with its prior and its strength's row."""
    shares, strengths = np.indices((len(prior.SHARES), len(prior.STRENGTHS))).reshape(2, -1)
    selected = prior.SHARES[shares, None] * prior.STRENGTHS[strengths]
    return (
        np.vstack([np.zeros(len(prior.SELECTED)), selected]),
        np.r_[1, prior.SHARE_PRIOR[shares] * prior.STRENGTH_PRIOR[strengths]],
        np.r_[-1, strengths],
    )


def _any_sites() -> Hypotheses:
    selected, chances, strengths = selection_grid()
    return Hypotheses(
        with_relaxation(selected),
        np.log(np.kron(chances, prior.RELAXED_PRIOR)),
        np.repeat(strengths, len(prior.RELAXED)),
    )


ANY_SITES = _any_sites()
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
