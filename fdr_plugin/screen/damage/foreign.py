"""Whole sequences that do not belong with the others."""

import numpy as np

from ...core.arrays import Floats, Ints
from .differences import Differences

# Bases per codon. Unrelated DNA differs at 2.25, of which parsimony puts less on one branch.
_UNRELATED = 1.5
# The gene's own outgroup may be half of the tree too. So the least changes per codon that make a
# branch foreign fall as its share of the tree rises.
_SHARES, _FAR = (0.5, 0.85), (0.9, 0.15)
_FEWEST_DIFFERENCES = 30
_MOST_FOREIGN_BRANCHES = 3
_MOST_FOREIGN_SHARE = 0.15
_MOST_FOREIGN_IN_ALL = 0.25
# The chance of so long a branch among as many with exponential lengths (Fisher's g test).
_BY_CHANCE = 0.001


def foreign_branches(differences: Differences, lengths: Floats) -> Ints:
    """Those that are each longer than all the ordinary ones together, or lead to unrelated DNA."""
    rates, sizes = differences.rates, differences.sizes
    n_tips = np.count_nonzero(differences.compared[sizes == 1].any(axis=1))
    eligible = sizes <= max(_MOST_FOREIGN_SHARE * n_tips, 1)
    eligible &= differences.counts.sum(axis=1) >= _FEWEST_DIFFERENCES
    foreign = eligible & (rates > _UNRELATED)
    if foreign.any():  # Most genes do without the median, which loads numpy.ma.
        foreign &= rates > 3 * np.median(rates)

    order = np.argsort(-lengths, kind="stable")
    for count in range(1, min(_MOST_FOREIGN_BRANCHES, len(order) - 1) + 1):
        longest, rest = order[:count], lengths[order[count:]]
        least = lengths[longest[-1]]
        if not eligible[longest].all():
            break
        share = least / (least + rest.sum())
        chance = len(order) * (1 - share) ** len(rest)
        if share > _SHARES[0] and least > np.interp(share, _SHARES, _FAR) and chance < _BY_CHANCE:
            foreign[longest] = True
    # Without a clear majority, nothing says which sequences are the gene.
    return np.flatnonzero(foreign & (sizes[foreign].sum() <= _MOST_FOREIGN_IN_ALL * n_tips))
