"""Classes of sites, and their shares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints

_SAME_DECIMALS = 10
# An alias, as a dataclass would evaluate the annotation and so load numpy.random.
type Draw = Callable[[np.random.Generator], Mixture]


@dataclass(frozen=True, eq=False)
class SiteClasses:
    omegas: Floats
    """Classes x 2: omega on background and on foreground branches."""
    rates: Floats
    """Each class's synonymous rate, relative to the gene's."""

    @classmethod
    def of(cls, background: Floats, foreground: Floats | None = None) -> SiteClasses:
        omegas = np.empty((len(background), 2))
        omegas[:, 0] = background
        omegas[:, 1] = background if foreground is None else foreground
        return cls(omegas, np.ones(len(background)))

    def __len__(self) -> int:
        return len(self.rates)

    def __getitem__(self, which: Ints) -> SiteClasses:
        return SiteClasses(self.omegas[which], self.rates[which])

    @property
    def positive(self) -> Bools:
        return self.omegas[:, 1] > 1


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    classes: SiteClasses

    @property
    def mean_omegas(self) -> Floats:
        """On background and on foreground branches."""
        return self.weights @ self.classes.omegas

    def in_order(self) -> Mixture:
        """With the classes by rising omega."""
        order = np.argsort(self.classes.omegas[:, 1])
        return Mixture(self.weights[order], self.classes[order])

    def merged(self) -> tuple[Mixture, Ints]:
        """With classes that no data could tell apart as one, and where each class went.

        A U-shaped beta distribution puts most of its classes on 0 or on 1.
        """
        keys = np.c_[self.classes.omegas, self.classes.rates].round(_SAME_DECIMALS).tolist()
        last = {tuple(key): k for k, key in enumerate(keys)}
        kept = list(last.values())
        places = np.array([kept.index(last[tuple(key)]) for key in keys])
        weights = np.bincount(places, self.weights).astype(np.float64)
        return Mixture(weights, self.classes[np.array(kept)]), places


@dataclass(frozen=True, kw_only=True, eq=False)
class SitePosteriors:
    positive: Floats
    """Each site's probability that omega exceeds 1."""
    mean_omega: Floats
    """On foreground branches, where the model has any."""
    positive_share: float
    """The expected share of positive sites."""
    draw: Draw
    """Draws one of the mixtures that the posteriors are averaged over."""


def mix(log_likelihoods: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """From classes x sites log-likelihoods, each site's own and its class posteriors."""
    joint = log_likelihoods + np.log(weights + 1e-300)[:, None]
    peak = joint.max(axis=0)
    joint = np.exp(joint - peak)
    total = joint.sum(axis=0)
    return peak + np.log(total), joint / total
