"""Fits the weights of rates and omegas anew under each of many hypotheses."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats
from . import prior

_SMALLEST_LOG = -60.0


@dataclass(frozen=True, eq=False)
class Weights:
    """One row for each hypothesis."""

    rates: Floats
    omegas: Floats

    @classmethod
    def of(cls, likelihoods: Floats, counts: Floats) -> Weights:
        """The best for rates x omegas x patterns."""
        start = cls(*(each[None] / each.sum() for each in _pseudo_counts(likelihoods)))
        return refit(start, np.ones((1, 1)), likelihoods[None], counts, rounds=60)[0]

    @property
    def classes(self) -> Floats:
        """Hypotheses x rates x omegas."""
        return self.rates[:, :, None] * self.omegas[:, None]

    def mixed(self, shares: Floats, likelihoods: Floats) -> Floats:
        """Hypotheses x patterns, with arguments as for `refit`."""
        return _cells(self, shares) @ likelihoods.reshape(-1, likelihoods.shape[-1])


def scaled(log_likelihoods: Floats, peak: Floats) -> Floats:
    """Likelihoods as multiples of each pattern's peak, within the range of single precision."""
    return np.exp(np.clip(log_likelihoods - peak, _SMALLEST_LOG, -_SMALLEST_LOG))


def refit(
    weights: Weights, shares: Floats, likelihoods: Floats, counts: Floats, rounds: int = 12
) -> tuple[Weights, Floats]:
    """EM, from hypotheses x states of fixed shares and states x rates x omegas x patterns.

    Returns the weights and their log posterior.
    """
    flat = likelihoods.reshape(-1, len(counts))
    rate_counts, omega_counts = _pseudo_counts(likelihoods)
    for _ in range(rounds):
        cells = _cells(weights, shares)
        expected = cells * ((counts / (cells @ flat)) @ flat.T)
        by_class = expected.reshape(len(shares), *likelihoods.shape[:3]).sum(axis=1)
        rates, omegas = by_class.sum(axis=2) + rate_counts, by_class.sum(axis=1) + omega_counts
        weights = Weights(rates / rates.sum(axis=1)[:, None], omegas / omegas.sum(axis=1)[:, None])
    log_prior = np.log(weights.rates) @ rate_counts + np.log(weights.omegas) @ omega_counts
    return weights, np.log(weights.mixed(shares, likelihoods)) @ counts + log_prior


def _cells(weights: Weights, shares: Floats) -> Floats:
    return (shares[:, :, None, None] * weights.classes[:, None]).reshape(len(shares), -1)


def _pseudo_counts(likelihoods: Floats) -> tuple[Floats, Floats]:
    n_rates, n_omegas = likelihoods.shape[-3:-1]
    return prior.RATE_COUNTS[:n_rates], prior.OMEGA_COUNTS[:n_omegas]
