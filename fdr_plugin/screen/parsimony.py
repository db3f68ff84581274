"""The fewest changes that each column needs on a tree (Hartigan 1973), polytomies included."""

import numpy as np

from ..codon.topology import Topology
from ..core.arrays import Bools, Ints
from .columns import BASE_BITS, BaseSets


def count_changes(sets: BaseSets, topology: Topology) -> Ints:
    return place_changes(sets, topology).sum(axis=0)


def place_changes(sets: BaseSets, topology: Topology) -> Bools:
    """Branches x columns: one of the shortest histories, in which changes come late."""
    n_tips, parents = len(sets), topology.parents
    best = np.empty((len(parents) + 1, sets.shape[1]), dtype=np.uint8)
    best[:n_tips] = sets
    for node, children in enumerate(topology.children[n_tips:], n_tips):
        best[node] = _commonest(best[children])
    first = best & -best
    best[-1] = first[-1]
    for node in range(len(parents) - 1, -1, -1):
        inherited = best[parents[node]] & best[node]
        best[node] = np.where(inherited, inherited, first[node])
    return np.not_equal(best[:-1], best[parents])


def _commonest(sets: BaseSets) -> BaseSets:
    if len(sets) == 2:
        shared = sets[0] & sets[1]
        return np.where(shared, shared, sets[0] | sets[1])
    votes = np.array([np.count_nonzero(sets & bit, axis=0) for bit in BASE_BITS])
    return BASE_BITS @ (votes == votes.max(axis=0))
