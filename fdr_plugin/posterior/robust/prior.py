"""Every chosen constant of the robust posterior, as one value whose version results record."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats

Variation = Literal["none", "both", "synonymous", "runs", "noncoding"]
"""What a site's own rate acts on. In `runs`, stretches of codons have slow synonymous change. In
`noncoding`, no protein is selected at all, and each base has a rate of its own."""

UNSELECTED_OMEGAS = np.array([0.002, 0.05, 0.2, 0.5, 1])
SELECTED_OMEGAS = 2.0 ** (np.arange(1, 12) / 2)
OMEGAS = np.r_[UNSELECTED_OMEGAS, SELECTED_OMEGAS]


@dataclass(frozen=True)
class RateHypothesis:
    variation: Variation
    chance: float
    shape: float = np.inf
    """Of the gamma distribution of rates."""


@dataclass(frozen=True, eq=False)
class SelectionGrid:
    """Candidates for the share of sites above 1 and for their omegas. The first has none."""

    shares: Floats
    strengths: Floats
    weights: Floats
    """Candidates x SELECTED_OMEGAS, summing to the share."""
    chances: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class RobustPrior:
    version: int = 3
    rates: tuple[RateHypothesis, ...] = (
        RateHypothesis("none", 0.494),
        *(RateHypothesis("both", 0.06, shape) for shape in (0.5, 1, 2)),
        *(RateHypothesis("both", 0.04, shape) for shape in (4, 10)),
        RateHypothesis("synonymous", 0.156, 2),
        RateHypothesis("synonymous", 0.02, 6),
        RateHypothesis("runs", 0.06),
        *(RateHypothesis("noncoding", 0.005, shape) for shape in (0.35, 1)),
    )
    base_shape: float = 1.2
    """Of the gamma rates of the bases within a triplet of noncoding DNA."""
    slow_rate: float = 0.18
    slow_share: float = 0.2
    run_codons: int = 20

    pseudo_counts: tuple[float, ...] = (0.5, 0.25, 0.25, 0.25, 1.2)
    """The Dirichlet prior on the weights of UNSELECTED_OMEGAS.

    It leans on 1, since neutral sites are the ones that pass for positive.
    """
    no_selection: float = 0.3
    share_beta: tuple[float, float] = (0.7, 4)
    strengths: tuple[float, ...] = (1.5, 2.2, 3.2, 4.7, 7, 10.5, 19)
    strength_weights: tuple[float, ...] = (0.22, 0.47, 1, 0.68, 0.46, 0.29, 0.16)
    strength_spread: float = 0.17

    share_edges: tuple[float, ...] = (0.025, 0.15)
    strength_edges: tuple[float, ...] = (2.5, 6)
    """A study learns how common each band of shares and of strengths is."""
    prior_genes: float = 2
    unselected_genes: float = 2.5
    """It starts as if it had seen genes from the prior, and of each kind without selection."""

    trusted_odds: float = 12
    tempering: float = 0.3
    """In simulations, middling posteriors run high and the highest do not."""

    def site_posteriors(self, support: Floats, positive: NDArray[np.float32]) -> Floats:
        """From the probability of each kind of gene, and each kind's of each site."""
        chances = np.clip(support @ positive, 0, 1)
        odds = chances / np.maximum(1 - chances, 1e-300)
        lowered = chances * np.minimum(odds / self.trusted_odds, 1) ** self.tempering
        return lowered / (lowered + (1 - chances))

    @cached_property
    def with_homoplasy(self) -> RobustPrior:
        """For a gene whose trees miss crossovers, so that sites vary in both kinds of change."""
        kept = (each for each in self.rates if each.variation in ("both", "noncoding"))
        return replace(self, rates=tuple(kept))

    @cached_property
    def selection(self) -> SelectionGrid:
        shares, strengths = map(np.ravel, np.meshgrid(np.geomspace(0.003, 0.6, 13), self.strengths))
        bells = np.exp(
            -0.5 * (np.log(SELECTED_OMEGAS / strengths[:, None]) / self.strength_spread) ** 2
        )
        weights = shares[:, None] * bells / bells.sum(axis=1, keepdims=True)
        low, high = self.share_beta
        chances = shares**low * (1 - shares) ** (high - 1)
        chances *= np.interp(strengths, self.strengths, self.strength_weights)
        return SelectionGrid(
            np.r_[0, shares],
            np.r_[1, strengths],
            np.vstack([np.zeros(len(SELECTED_OMEGAS)), weights]),
            np.r_[self.no_selection, (1 - self.no_selection) * chances / chances.sum()],
        )


PRIOR = RobustPrior()
