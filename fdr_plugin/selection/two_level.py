"""Genes first, then sites within the chosen genes (Benjamini and Bogomolov 2014).

Benjamini-Hochberg chooses R of m genes at alpha, and each of those lists its sites at alpha R / m.
That bounds the expected mean, over the chosen genes, of the false share of a gene's list. It does
not bound the false share of all lists taken together.
"""

import numpy as np

from ..core.arrays import Floats
from .pvalues import benjamini_hochberg


def simes(p_values: Floats, n_tests: int) -> float:
    """The p-value of the hypothesis that all of a gene's sites are null."""
    return float(benjamini_hochberg(p_values, n_tests).min(initial=1.0))


class TwoLevel:
    def __init__(self, gene_p_values: Floats) -> None:
        self.gene_q_values = benjamini_hochberg(gene_p_values, len(gene_p_values))
        ranked = np.sort(self.gene_q_values)
        shares = np.arange(1, len(ranked) + 1) / len(ranked)
        # As alpha rises, the level within genes climbs steadily, and jumps when a gene joins.
        self._levels_on_joining = ranked * shares
        self._next_join = np.r_[ranked, 1.0]
        self._shares = np.r_[np.nan, shares]

    def site_q_values(self, gene: int, own_q_values: Floats) -> Floats:
        """From a gene's own q-values, the lowest alpha at which the rule lists each site."""
        joined = np.searchsorted(self._levels_on_joining, own_q_values)
        reached = np.fmin(own_q_values / self._shares[joined], self._next_join[joined])
        q_values: Floats = np.maximum(reached, self.gene_q_values[gene])
        return q_values
