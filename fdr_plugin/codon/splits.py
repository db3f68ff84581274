"""Branches known by the tips that they part, which holds for any rooting and across trees."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Ints
from .topology import Topology


class Splits:
    """The branches of all of a gene's trees, each once."""

    def __init__(self, topologies: Sequence[Topology], names: Sequence[str]) -> None:
        self._names = names
        self._all = (1 << len(names)) - 1
        self._first = 1 << names.index(min(names))
        places: dict[int, int] = {}
        self.of_tree: list[Ints] = [
            np.array([places.setdefault(self.smaller(s), len(places)) for s in tree.clades])
            for tree in topologies
        ]
        self.sides = list(places)
        self.neighbours: list[set[int]] = [set() for _ in places]
        """The branches that meet each one, and itself."""
        for tree, own in zip(topologies, self.of_tree, strict=True):
            for node, children in enumerate(tree.children):
                meeting = [*own[children].tolist(), *own[node : node + 1].tolist()]
                for branch in meeting:
                    self.neighbours[branch].update(meeting)

    def __len__(self) -> int:
        return len(self.sides)

    def other(self, side: int) -> int:
        return self._all ^ side

    def smaller(self, side: int) -> int:
        """Of two equal sides, the one with the first name."""
        return min(side, self.other(side), key=lambda s: (s.bit_count(), not s & self._first))

    def tips(self, side: int) -> list[str]:
        bits = reversed(f"{side:b}")
        return sorted(name for name, bit in zip(self._names, bits, strict=False) if bit == "1")

    def name(self, branch: int) -> str:
        """The tips of a small side; else their number, and two whose common ancestor ends it."""
        side = self.sides[branch]
        tips = self.tips(side)
        if len(tips) <= 3:
            return "+".join(tips)
        forks = {self.sides[other] for other in self.neighbours[branch]} - {side}
        firsts = sorted({self.tips(fork)[0] for fork in forks if fork & side == fork})
        return f"{'+'.join(firsts)} ({len(tips)} tips)"
