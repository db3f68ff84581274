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
# In nats: far less than a mask needs, since these counts know nothing of a site's own pace.
_SUSPECT = 6.0
_MARGIN = 3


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
    def of(cls, data: CodonAlignment, topology: Topology) -> "Differences":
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
        suspect = best_through(np.where(self.compared, scores, 0)).max(axis=0) > _SUSPECT
        return np.convolve(suspect, np.ones(2 * _MARGIN + 1))[_MARGIN:-_MARGIN] > 0


def _count_below(of_tips: Bools, topology: Topology) -> NDArray[np.int16]:
    """For each node, how many of the tips below it are marked."""
    counts = np.zeros((len(topology.parents) + 1, *of_tips.shape[1:]), dtype=np.int16)
    counts[: len(of_tips)] = of_tips
    for node, parent in enumerate(topology.parents.tolist()):
        counts[parent] += counts[node]
    return counts
