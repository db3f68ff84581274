"""Whole sequences that do not belong with the others."""

import numpy as np

from ...core.arrays import Ints
from .differences import Differences

# Bases per codon. Unrelated DNA differs at 2.25, of which parsimony puts less on one branch.
_UNRELATED = 1.5
# Less than this is an outgroup of the same gene, however alike the others are.
_FAR = 0.15
_FEWEST_CODONS = 20
_MOST_FOREIGN_BRANCHES = 3
_MOST_FOREIGN_SHARE = 0.15
# The chance of so long a branch among as many with exponential lengths (Fisher's g test).
_BY_CHANCE = 0.001


def foreign_branches(differences: Differences) -> Ints:
    """Those that are each longer than all the ordinary ones together, or lead to unrelated DNA."""
    rates, sizes = differences.rates, differences.sizes
    rates[differences.compared.sum(axis=1) < _FEWEST_CODONS] = 0
    n_tips = np.count_nonzero(sizes == 1)
    few = sizes <= max(_MOST_FOREIGN_SHARE * n_tips, 1)
    unrelated = few & (rates > _UNRELATED) & (rates > 3 * np.median(rates))

    lengths = -2.25 * np.log1p(-np.minimum(rates / 2.25, 0.9))  # Jukes and Cantor's correction.
    order = np.argsort(-lengths, kind="stable")
    for count in range(1, min(_MOST_FOREIGN_BRANCHES, len(order) - 1) + 1):
        longest, rest = order[:count], lengths[order[count:]]
        least = lengths[longest[-1]]
        if least < _FAR or not few[longest].all():
            break
        share = least / (least + rest.sum())
        if share > 0.5 and len(order) * (1 - share) ** len(rest) < _BY_CHANCE:
            unrelated[longest] = True
    return np.flatnonzero(unrelated)
