"""What the robust posterior averages over, and with what prior weights."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...core.arrays import Floats

Variation = Literal["none", "both", "synonymous"]
"""Which changes a site's own rate acts on."""

RATES = 2.0 ** (np.arange(-9, 7) / 2)

UNSELECTED_OMEGAS = np.array([0.002, 0.05, 0.2, 0.5, 1])
PSEUDO_COUNTS = np.array([0.5, 0.3, 0.3, 0.2, 2])
"""The Dirichlet prior on the weights of those omegas.

It leans on 1, since neutral sites are the ones that pass for positive.
"""

SELECTED_OMEGAS = 2.0 ** (np.arange(1, 12) / 2)
OMEGAS = np.r_[UNSELECTED_OMEGAS, SELECTED_OMEGAS]

NO_SELECTION = 0.25
"""The prior probability that no omega exceeds 1."""


@dataclass(frozen=True, eq=False)
class RateHypothesis:
    variation: Variation
    shape: float
    """Of the gamma distribution of rates."""
    prior: float

    def weights(self, mean: float) -> Floats:
        """Over RATES. The lowest rate stands for all below it too."""
        if self.variation == "none":
            return (RATES == 1).astype(float)
        log_density = self.shape * (np.log(RATES) - RATES / mean)
        weights = np.exp(log_density - log_density.max())
        weights[0] /= 1 - (RATES[0] / RATES[1]) ** self.shape
        return weights / weights.sum()


def _gammas(variation: Variation, prior: float) -> list[RateHypothesis]:
    shapes = (0.5, 1, 2, 4, 8, 16)
    return [RateHypothesis(variation, shape, prior / len(shapes)) for shape in shapes]


RATE_HYPOTHESES = (
    RateHypothesis("none", np.inf, 0.84),
    *_gammas("both", 0.08),
    *_gammas("synonymous", 0.08),
)


@dataclass(frozen=True, eq=False)
class SelectionGrid:
    """Candidates for the share of sites above 1 and for their omegas. The first has none."""

    shares: Floats
    weights: Floats
    """Candidates x SELECTED_OMEGAS, summing to the share."""
    prior: Floats
    study_prior: Floats
    """Leans further from weak selection, which would put unselected genes on a study's list."""


def _selection_grid() -> SelectionGrid:
    axes = np.geomspace(0.002, 0.6, 15), np.array([1.5, 2.2, 3.2, 4.7, 7, 11, 20]), [0.15, 0.4]
    shares, typical, spreads = (axis.ravel() for axis in np.meshgrid(*axes))
    bells = np.exp(-0.5 * (np.log(SELECTED_OMEGAS / typical[:, None]) / spreads[:, None]) ** 2)
    weights = shares[:, None] * bells / bells.sum(axis=1, keepdims=True)

    def prior(by_strength: Floats) -> Floats:
        chances = shares**0.7 * (1 - shares) ** 6 * by_strength
        return np.r_[NO_SELECTION, (1 - NO_SELECTION) * chances / chances.sum()]

    return SelectionGrid(
        np.r_[0, shares],
        np.vstack([np.zeros(len(SELECTED_OMEGAS)), weights]),
        # Omegas near 1 get little weight, as they would mostly relabel neutral sites.
        prior=prior(np.minimum((typical / 3.2) ** 2, 3.2 / typical)),
        study_prior=prior(np.minimum(typical, 5) ** 2),
    )


SELECTION = _selection_grid()
