"""Cuts a recombinant gene into stretches, each with the tree that it follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..codon.topology import Topology
from ..core.arrays import Ints
from .columns import BaseSets, Columns
from .linkage import linkage_score
from .parsimony import count_changes
from .tree_search import shorten

_SMALLEST_WINDOW = 10
_WINDOW_COUNTS = (2, 4, 8, 16, 32, 64)
_LITTLE_LINKAGE = 1
_LEAST_PRICE = 3


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int
    stop: int
    """In codons, from 0, as for a slice."""
    topology: Topology

    def sets_in(self, columns: Columns) -> BaseSets:
        return columns.sets[:, columns.within(self.start, self.stop)]


def breakpoint_price(columns: Columns, tree: Topology) -> float:
    """The changes that a breakpoint must save: more than a tree of one's own saves by chance.

    Chance is measured on sixteenths of the columns, each taken from all over the gene.
    """
    samples = [columns.sets[:, first::16] for first in range(0, 16, 2)]
    savings = [
        (count_changes(sets, tree) - count_changes(sets, shorten(sets, tree))).sum()
        for sets in samples
    ]
    return _LEAST_PRICE + float(np.mean(savings))


def find_stretches(columns: Columns, whole: Stretch, price: float) -> list[Stretch]:
    """The stretches that need the fewest changes, with a price on each breakpoint.

    Windows propose trees, the best path through them is found, and its stretches propose more.
    The windows are halved for as long as there seems more to find.
    """
    trees: list[Topology] = []
    changes: list[Ints] = []

    def best_with(proposed: list[Topology]) -> list[Stretch]:
        trees.extend(proposed)
        changes.extend(_changes_by_codon(columns, whole, tree) for tree in proposed)
        return [
            Stretch(whole.start + start, whole.start + stop, trees[tree])
            for start, stop, tree in _cheapest_path(np.array(changes), price)
        ]

    stretches = best_with([whole.topology])
    for windows in _ever_smaller_windows(len(columns)):
        before = len(stretches)
        stretches = best_with([shorten(columns.sets[:, part], whole.topology) for part in windows])
        stretches = best_with([shorten(each.sets_in(columns), each.topology) for each in stretches])
        ranges = [columns.within(each.start, each.stop) for each in stretches]
        if len(stretches) == before and linkage_score(columns, ranges) < _LITTLE_LINKAGE:
            break
    return stretches


def _ever_smaller_windows(n_columns: int) -> Iterator[list[slice]]:
    """Halves, quarters and so on, each overlapping the next by half."""
    for count in _WINDOW_COUNTS:
        edges = np.linspace(0, n_columns, 2 * count + 1).astype(int).tolist()
        yield list(map(slice, edges, edges[2:], strict=False))
        if n_columns < 2 * count * _SMALLEST_WINDOW:
            return


def _changes_by_codon(columns: Columns, whole: Stretch, tree: Topology) -> Ints:
    changes = np.zeros(whole.stop - whole.start, dtype=np.intp)
    np.add.at(changes, columns.codons - whole.start, count_changes(columns.sets, tree))
    return changes


def _cheapest_path(changes: Ints, price: float) -> list[tuple[int, int, int]]:
    """The start, stop and tree of each stretch, from the changes of trees x codons."""
    n_trees, n_codons = changes.shape
    totals, starts = np.zeros(n_trees), np.zeros(n_trees, dtype=np.intp)
    best_ending = []
    for codon, here in enumerate(changes.T):
        switched = totals.min() + price
        starts[totals > switched] = codon
        totals = np.minimum(totals, switched) + here
        tree = int(totals.argmin())
        best_ending.append((int(starts[tree]), tree))
    path = [best_ending[-1]]
    while path[-1][0]:
        path.append(best_ending[path[-1][0] - 1])
    edges, trees = map(list, zip(*reversed(path), strict=True))
    edges.append(n_codons)
    for index, (left, right) in enumerate(pairwise(trees), 1):
        between = slice(edges[index - 1], edges[index + 1])
        edges[index] = between.start + _middle_cut(changes[left, between] - changes[right, between])
    return list(zip(edges, edges[1:], trees, strict=False))


def _middle_cut(excess_on_left: Ints) -> int:
    """Of the equally good places for a breakpoint, the middle one."""
    totals = excess_on_left.cumsum()[:-1]
    best = np.flatnonzero(totals == totals.min())
    return int(best[len(best) // 2]) + 1
