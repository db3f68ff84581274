"""Trees without a root: as lists of neighbours, and as splits of the tips."""

from collections.abc import Collection, Sequence

import numpy as np

from ..codon.topology import Topology


def neighbours_of(topology: Topology) -> list[list[int]]:
    neighbours = topology.children
    for node, parent in enumerate(topology.parents.tolist()):
        neighbours[node].append(parent)
    return neighbours


def topology_of(neighbours: Sequence[Collection[int]], root: int | None = None) -> Topology:
    """Without lengths, and numbered alike for all ways of writing the same tree.

    The root is by default the fork beside the first tip. Other nodes with two neighbours go.
    """
    start = 0 if root is None else root
    order = [(start, -1)]
    for node, parent in order:
        order += [(other, node) for other in neighbours[node] if other != parent]
    # A subtree is known by its size and its first tip, which also puts children before parents.
    arriving: dict[int, list[tuple[int, int]]] = {node: [] for node, _ in order}
    parent_of: dict[tuple[int, int], tuple[int, int]] = {}
    for node, parent in reversed(order):
        below = arriving[node] or [(1, node)]
        subtree = sum(size for size, _ in below), min(first for _, first in below)
        if len(below) > 1:
            parent_of.update(dict.fromkeys(below, subtree))
        if parent >= 0:
            arriving[parent].append(subtree)
    if root is None:
        parent_of[1, 0] = subtree
    number = {key: index for index, key in enumerate([*sorted(parent_of), subtree])}
    parents = np.array([number[parent_of[key]] for key in sorted(parent_of)], dtype=np.intp)
    return Topology(parents, np.full(len(parents), np.nan), np.zeros(len(parents), dtype=bool))


def canonical(topology: Topology) -> Topology:
    return topology_of(neighbours_of(topology))


def splits(topology: Topology) -> list[int]:
    """For each branch, a bit for every tip on the side away from the first tip."""
    everyone = (1 << topology.n_tips) - 1
    return [clade ^ everyone if clade & 1 else clade for clade in topology.clades]
