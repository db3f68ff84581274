"""A tree as arrays, which is all that the likelihood needs of it."""

from dataclasses import dataclass

from ..core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Topology:
    """Tips are numbered first, in alignment order, and each parent comes after its children.

    The root is the last node. Branch i joins node i to `parents[i]`, so the root has no entry.
    """

    parents: Ints
    lengths: Floats
    """Nucleotide changes per codon; NaN where the tree gave none."""
    foreground: Bools

    @property
    def n_tips(self) -> int:
        return int(self.parents.min())

    @property
    def children(self) -> list[list[int]]:
        """The children of every node, tips and root included."""
        children: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        for node, parent in enumerate(self.parents.tolist()):
            children[parent].append(node)
        return children

    @property
    def clades(self) -> list[int]:
        """For each branch, a bit for every tip below it."""
        below = [1 << tip for tip in range(self.n_tips)]
        below += [0] * (len(self.parents) + 1 - len(below))
        for node, parent in enumerate(self.parents.tolist()):
            below[parent] |= below[node]
        return below[:-1]
