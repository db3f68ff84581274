"""Short trees by parsimony: a first guess, and moves of subtrees that shorten a tree."""

from collections import deque

import numpy as np

from ..codon.topology import Topology
from .columns import BASE_BITS, BaseSets, base_counts
from .unrooted import neighbours_of, topology_of

NEAR, FAR = 3, 6
"""How many branches a subtree is carried past the last place that suited it better."""
_MOST_ROUNDS = 8


def build_tree(sets: BaseSets) -> Topology:
    """A binary tree for three or more sequences."""
    return shorten(sets, _first_guess(sets), FAR)


def shorten(sets: BaseSets, start: Topology, reach: int = NEAR) -> Topology:
    """A binary tree that differs from a canonical `start` only where that saves changes."""
    tree = _MovableTree(sets, _binary(start))
    waiting = set(range(len(sets), len(tree.sides)))
    for _ in range(_MOST_ROUNDS):
        forks, waiting = sorted(waiting), set()
        for fork in forks:
            for subtree in list(tree.sides[fork]):
                if place := tree.better_place(fork, subtree, reach):
                    waiting |= tree.move(fork, subtree, place)
                    break
    return topology_of(tree.sides)


def _first_guess(sets: BaseSets) -> Topology:
    """The sequence farthest from those in the tree joins its nearest, until all are in."""
    n_tips, by_column = len(sets), np.ascontiguousarray(sets.T)
    consensus = BASE_BITS[base_counts(sets).argmax(axis=0)]
    unusual = (by_column & consensus[:, None]) == 0
    from_consensus = unusual.sum(axis=0)
    known = np.isin(sets, BASE_BITS).sum(axis=1) + 1
    distance, nearest = np.full(n_tips, np.inf), np.zeros(n_tips, dtype=np.intp)
    neighbours: list[list[int]] = [[] for _ in range(n_tips)]
    tip = int(known.argmax())
    for _ in range(n_tips - 1):
        # Only where the newest tip leaves the consensus do the two differ from the rest unalike.
        own = np.flatnonzero(sets[tip] != consensus)
        differences = ((by_column[own] & sets[tip, own, None]) == 0).sum(axis=0, dtype=np.int32)
        differences += from_consensus - unusual[own].sum(axis=0, dtype=np.int32)
        from_tip = differences / np.minimum(known, known[tip])
        nearest[from_tip < distance] = tip
        distance = np.minimum(distance, from_tip)
        distance[tip] = -1
        tip = int(distance.argmax())
        _join(neighbours, tip, int(nearest[tip]))
    return topology_of(neighbours)


def _join(neighbours: list[list[int]], tip: int, sister: int) -> None:
    if not neighbours[sister]:
        neighbours[tip], neighbours[sister] = [sister], [tip]
        return
    (above,), fork = neighbours[sister], len(neighbours)
    neighbours[above][neighbours[above].index(sister)] = fork
    neighbours[tip], neighbours[sister] = [fork], [fork]
    neighbours.append([above, sister, tip])


def _binary(topology: Topology) -> Topology:
    """Each polytomy's branches are paired off in turn."""
    neighbours = neighbours_of(topology)
    if max(map(len, neighbours)) <= 3:
        return topology
    for node in range(topology.n_tips, len(neighbours)):
        around = deque(neighbours[node])
        while len(around) > 3:
            pair, fork = [around.popleft(), around.popleft()], len(neighbours)
            for other in pair:
                neighbours[other][neighbours[other].index(node)] = fork
            neighbours.append([*pair, node])
            around.append(fork)
        neighbours[node] = list(around)
    return topology_of(neighbours)


class _MovableTree:
    """Fitch's (1971) sets of bases for both sides of every branch.

    The sets of all columns are one integer, with four bits to a column. `sides[node][other]` is
    for the subtree that starts at the neighbour `other` and leads away from `node`.
    """

    def __init__(self, sets: BaseSets, topology: Topology) -> None:
        padded = np.pad(sets, ((0, 0), (0, sets.shape[1] % 2)), constant_values=15)
        packed = padded[:, ::2] << 4 | padded[:, 1::2]
        self._low = int.from_bytes(b"\x77" * packed.shape[1])
        self._high = int.from_bytes(b"\x88" * packed.shape[1])
        self._tips = [int.from_bytes(row.tobytes()) for row in packed]
        self.sides = [dict.fromkeys(around, 0) for around in neighbours_of(topology)]
        upwards = list(enumerate(topology.parents.tolist()))
        for node, parent in upwards:
            self.sides[parent][node] = self._seen_from(parent, node)
        for node, parent in reversed(upwards):
            self.sides[node][parent] = self._seen_from(node, parent)

    def better_place(self, fork: int, subtree: int, reach: int) -> tuple[int, int] | None:
        """A branch on which the subtree needs fewer changes than it does at `fork`."""
        sides, merge, clashes = self.sides, self._merge, self._clashes
        moving = sides[fork][subtree]
        (left, of_left), (right, of_right) = (s for s in sides[fork].items() if s[0] != subtree)
        fewest = clashes(moving & merge(of_left, of_right)).bit_count()
        best = None
        paths = [(left, fork, of_right, fewest, reach), (right, fork, of_left, fewest, reach)]
        while paths and fewest:
            node, previous, behind, fewest_on_path, steps_left = paths.pop()
            ahead = [side for side in sides[node].items() if side[0] != previous]
            for (onward, of_onward), (_, of_other) in zip(ahead, reversed(ahead), strict=True):
                passed = merge(behind, of_other)
                changes = clashes(moving & merge(passed, of_onward)).bit_count()
                if changes < fewest:
                    fewest, best = changes, (node, onward)
                if changes < fewest_on_path:
                    paths.append((onward, node, passed, changes, reach))
                elif steps_left > 1:
                    paths.append((onward, node, passed, fewest_on_path, steps_left - 1))
        return best

    def move(self, fork: int, subtree: int, place: tuple[int, int]) -> set[int]:
        """Carry the fork and its subtree to another branch. Returns the forks that notice."""
        sides = self.sides
        left, right = (node for node in sides[fork] if node != subtree)
        for node, other in (left, right), (right, left):
            del sides[node][fork]
            sides[node][other] = sides[fork][other]
        sides[fork] = {subtree: sides[fork][subtree]}
        for node, other in place, place[::-1]:
            sides[fork][other] = sides[node].pop(other)
            sides[node][fork] = 0
        touched = {left, right, fork, *place}
        stale = deque((other, node) for node in (fork, *touched) for other in sides[node])
        while stale:
            node, other = stale.popleft()
            if (fresh := self._seen_from(node, other)) != sides[node][other]:
                sides[node][other] = fresh
                touched.add(node)
                stale += [(onward, node) for onward in sides[node] if onward != other]
        return {node for node in touched if node >= len(self._tips)}

    def _seen_from(self, node: int, other: int) -> int:
        if other < len(self._tips):
            return self._tips[other]
        return self._merge(*(sets for far, sets in self.sides[other].items() if far != node))

    def _clashes(self, shared: int) -> int:
        """The top bit of each column whose set is empty."""
        return ((((shared & self._low) + self._low) | shared) & self._high) ^ self._high

    def _merge(self, one: int, other: int) -> int:
        shared = one & other
        return shared | (one | other) & (self._clashes(shared) >> 3) * 15
