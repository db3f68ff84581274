"""Site likelihoods over synonymous and nonsynonymous rates."""

from dataclasses import dataclass

import numpy as np

from ...codon.interpolation import Interpolator
from ...core.arrays import Floats


@dataclass(frozen=True, eq=False)
class RateTable:
    synonymous: Floats
    """Rising and above zero, with the gene's mean synonymous rate at 1."""
    nonsynonymous: Floats
    """On the same scale."""
    log_likelihoods: Floats
    """Synonymous x nonsynonymous x sites, each site up to its own constant."""

    def at(self, synonymous: Floats, nonsynonymous: Floats) -> Floats:
        """Log-likelihoods at each synonymous rate, paired with each rate in its row."""
        along = Interpolator(self.synonymous).weights(synonymous)
        across = Interpolator(self.nonsynonymous).weights(nonsynonymous.ravel())
        rows = np.tensordot(along, self.log_likelihoods, 1)
        return across.reshape(*nonsynonymous.shape, -1) @ rows
