"""Site likelihoods over synonymous and nonsynonymous rates."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...codon.interpolation import Interpolator
from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class RateTable:
    synonymous: Floats
    """Rising and above zero, with the gene's mean synonymous rate near 1."""
    nonsynonymous: Floats
    """On the same scale."""
    log_likelihoods: Floats
    """Synonymous x nonsynonymous x sites, each site up to its own constant."""

    def at(self, synonymous: Floats, nonsynonymous: Floats) -> Reals:
        """Log-likelihoods at each synonymous rate, paired with each rate in its row."""
        along, across, logs = self._prepared
        rows = along.weights(synonymous).astype(logs.dtype) @ logs.reshape(len(logs), -1)
        weights = across.weights(nonsynonymous.ravel()).astype(logs.dtype)
        return weights.reshape(*nonsynonymous.shape, -1) @ rows.reshape(-1, *logs.shape[1:])

    def without(self, sites: Bools) -> RateTable:
        """With those sites equally likely at any rate."""
        return replace(self, log_likelihoods=np.where(sites, 0, self.log_likelihoods))

    @cached_property
    def _prepared(self) -> tuple[Interpolator, Interpolator, Reals]:
        logs = self.log_likelihoods - self.log_likelihoods.max(axis=(0, 1))
        return Interpolator(self.synonymous), Interpolator(self.nonsynonymous), logs.astype("f4")
