"""Where a tree's nodes are drawn, for Matplotlib and the report alike."""

import msgspec
import numpy as np

from ..codon.topology import Topology


class TreeLayout(msgspec.Struct, frozen=True):
    """Nodes are numbered as in a Topology."""

    parents: list[int]
    foreground: list[int]
    depths: list[float]
    """From 0 at the root to 1 at the farthest tip."""
    rows: list[float]
    """Tips take the rows 0, 1, 2 and so on, and a parent is midway between its outer children."""


def tree_layout(topology: Topology) -> TreeLayout:
    children, root = topology.children, len(topology.parents)
    lengths = topology.lengths if topology.lengths.sum() > 0 else np.ones(root)
    depths, rows = np.zeros(root + 1), np.zeros(root + 1)
    waiting, n_placed = [root], 0
    while waiting:
        node = waiting.pop()
        if children[node]:
            depths[children[node]] = depths[node] + lengths[children[node]]
            waiting += reversed(children[node])
        else:
            rows[node] = n_placed
            n_placed += 1
    for node in range(topology.n_tips, root + 1):
        rows[node] = (rows[children[node][0]] + rows[children[node][-1]]) / 2
    return TreeLayout(
        parents=topology.parents.tolist(),
        foreground=np.flatnonzero(topology.foreground).tolist(),
        depths=(depths / depths.max()).round(4).tolist(),
        rows=rows.round(2).tolist(),
    )
