"""The random trees of Guindon, Black and Rodrigo (2006)."""

import numpy as np

from ..codon.topology import Topology


def random_tree(tips: int, rng: np.random.Generator, length: float | None = None) -> Topology:
    """A Yule tree pushed off its clock, unrooted, with a total length uniform on [0.1, 5]."""
    parents = np.empty(2 * tips - 2, dtype=np.intp)
    heights = np.zeros(2 * tips - 1)
    lineages = list(range(tips))
    # Back in time, each of k lineages has lasted an exponential time with rate k.
    for node in range(tips, 2 * tips - 1):
        heights[node] = heights[node - 1] + rng.exponential(1 / len(lineages))
        for _ in range(2):
            parents[lineages.pop(rng.integers(len(lineages)))] = node
        lineages.append(node)
    deviation = 0.2 / (0.001 + rng.random())
    lengths = (heights[parents] - heights[:-1]) * (1 + rng.exponential(deviation, len(parents)))
    lengths *= (rng.uniform(0.1, 5) if length is None else length) / lengths.sum()
    if tips > 2:
        # The last node made before the root is its child, and takes its place.
        other = np.flatnonzero(parents == len(parents))[0]
        parents[other] = len(parents) - 1
        lengths[other] += lengths[-1]
        parents, lengths = parents[:-1], lengths[:-1]
    return Topology(parents, lengths, np.zeros(len(parents), dtype=bool))
