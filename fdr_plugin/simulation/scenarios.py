"""Distributions of selection and rate over sites, to simulate from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..codon.mixture import SiteClasses
from ..core.arrays import Bools, Floats, Ints
from ..errors import InputError


@dataclass(frozen=True)
class Regime:
    share: float
    omega: float
    up_to: float | None = None
    """Makes omega uniform between the two values."""
    background: float | None = None
    """Confines `omega` to foreground branches, and applies on the others."""


@dataclass(frozen=True)
class Scenario:
    regimes: tuple[Regime, ...]
    rate_shape: float | None = None
    """The shape of the gamma distribution of site rates; None for equal rates."""
    synonymous_only: bool = False
    """Whether those rates leave nonsynonymous changes alone, and so alter a site's omega."""

    @property
    def branch_site(self) -> bool:
        return any(regime.background is not None for regime in self.regimes)

    @property
    def mean_omegas(self) -> Floats:
        """On background and on foreground branches."""
        every = np.arange(len(self.regimes))
        return self._shares @ self._omegas(every, np.full(len(every), 0.5))

    def draw(self, sites: int, rng: np.random.Generator) -> tuple[Ints, SiteClasses]:
        """Each site's regime, and its own omega and rate."""
        regimes = rng.choice(len(self.regimes), sites, p=self._shares)
        omegas = self._omegas(regimes, rng.random(sites))
        rates = np.ones(sites)
        if self.rate_shape is not None:
            rates = np.maximum(rng.gamma(self.rate_shape, 1 / self.rate_shape, sites), 1e-12)
        if self.synonymous_only:
            omegas /= rates[:, None]
        return regimes, SiteClasses(omegas, rates)

    def positive(self, sites: SiteClasses) -> Bools:
        """Slow synonymous change alone makes no site positive."""
        above_neutral = sites.omegas[:, 1] * sites.rates > 1 + 1e-9
        return sites.positive & above_neutral if self.synonymous_only else sites.positive

    @property
    def _shares(self) -> Floats:
        shares = np.array([regime.share for regime in self.regimes], dtype=float)
        return shares / shares.sum()

    def _omegas(self, regimes: Ints, quantiles: Floats) -> Floats:
        table = [(regime.omega, regime.up_to, regime.background) for regime in self.regimes]
        low, high, background = np.array(table, dtype=float)[regimes].T
        omegas = low + np.nan_to_num(high - low) * quantiles
        return np.column_stack([np.where(np.isnan(background), omegas, background), omegas])


def custom_scenario(
    omegas: Sequence[float], shares: Sequence[float], rate_shape: float | None = None
) -> Scenario:
    if len(omegas) != len(shares) or min(shares) < 0 or not abs(sum(shares) - 1) < 0.02:
        raise InputError("--shares needs one share for each omega, and they must sum to 1")
    if not all(0 <= omega <= 999 for omega in omegas):
        raise InputError("--omegas must lie between 0 and 999")
    if rate_shape is not None and not 0 < rate_shape < np.inf:
        raise InputError("--rate-shape must be above 0")
    return Scenario(tuple(map(Regime, shares, omegas, strict=True)), rate_shape)


def _paper(omega: float) -> Scenario:
    return Scenario((Regime(0.45, 0), Regime(0.45, 1), Regime(0.1, omega)))


_UNSELECTED = (Regime(0.6, 0.05), Regime(0.4, 1))
_SELECTED = (Regime(0.45, 0.05), Regime(0.45, 1), Regime(0.1, 4))

SCENARIOS = {
    "null": Scenario((Regime(0.5, 0), Regime(0.5, 1))),
    "w1.5": _paper(1.5),
    "w2": _paper(2),
    "w4": _paper(4),
    "w10": _paper(10),
    "uniform": Scenario((Regime(0.9, 0, up_to=1), Regime(0.1, 1, up_to=10))),
    "sparse": Scenario((Regime(0.7, 0.05), Regime(0.29, 1), Regime(0.01, 5))),
    "rates-null": Scenario(_UNSELECTED, rate_shape=2),
    "rates-w4": Scenario(_SELECTED, rate_shape=2),
    "syn-w1": Scenario(_UNSELECTED, rate_shape=2, synonymous_only=True),
    "syn-w4": Scenario(_SELECTED, rate_shape=2, synonymous_only=True),
    "branch-site": Scenario(
        (
            Regime(0.6, 0.1),
            Regime(0.3, 1),
            Regime(0.2 / 3, 10, background=0.1),
            Regime(0.1 / 3, 10, background=1),
        )
    ),
}
