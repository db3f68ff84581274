"""How many bases of each codon change on each branch, by parsimony."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...codon.alignment import CodonAlignment
from ...codon.topology import Topology
from ...core.arrays import Bools, Floats
from ..columns import base_sets
from ..parsimony import place_changes
from .runs import best_through

# The chances that damage changes 0 to 3 bases of a codon, where an aligner has done its best.
_CHANGED_BY_DAMAGE = np.array([0.1, 0.2, 0.37, 0.33])
_LOWEST_RATE = 0.02
# Runs are suspect if chance would give up to about this many like them in a gene.
_BY_CHANCE = 30
_MARGIN = 5


@dataclass(frozen=True, eq=False)
class Differences:
    counts: NDArray[np.uint8]
    """Branches x sites."""
    compared: Bools
    """Branches x sites: whether a codon is known on both sides of the branch."""
    beside_gap: Bools
    """Branches x sites: whether the next or the last codon is known only above the branch."""
    sizes: NDArray[np.int16]
    """How many sequences are below each branch."""

    @classmethod
    def of(cls, data: CodonAlignment, topology: Topology) -> Differences:
        changes = place_changes(base_sets(data), topology).view(np.uint8)
        known = _count_below(data.known, topology)
        compared = (known[:-1] > 0) & (known[:-1] < known[-1])
        gaps = np.pad((known[:-1] == 0) & (2 * known[-1] > len(data.names)), ((0, 0), (1, 1)))
        return cls(
            counts=changes[:, ::3] + changes[:, 1::3] + changes[:, 2::3],
            compared=compared,
            beside_gap=gaps[:, :-2] | gaps[:, 2:],
            sizes=_count_below(np.ones(len(data.names), dtype=bool), topology)[:-1],
        )

    @property
    def rates(self) -> Floats:
        """Each branch's differences per codon."""
        return self.counts.sum(axis=1) / np.maximum(self.compared.sum(axis=1), 1)

    def suspect_sites(self) -> Bools:
        """Those in or beside a run where some branch has far more than its usual differences."""
        rates = np.maximum(self.rates, _LOWEST_RATE)[:, None]
        usual = (rates / (1 + rates)) ** np.arange(4) / (1 + rates)
        scores = np.take_along_axis(np.log(_CHANGED_BY_DAMAGE / usual), self.counts, axis=1)
        in_run = best_through(scores * self.compared) > np.log(scores.size / _BY_CHANCE)
        suspect = (in_run & (self.counts > 0)).any(axis=0)
        return np.convolve(suspect, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0


def _count_below(of_tips: Bools, topology: Topology) -> NDArray[np.int16]:
    """For each node, how many of the tips below it are marked."""
    counts = np.zeros((len(topology.parents) + 1, *of_tips.shape[1:]), dtype=np.int16)
    counts[: len(of_tips)] = of_tips
    for node, parent in enumerate(topology.parents.tolist()):
        counts[parent] += counts[node]
    return counts
