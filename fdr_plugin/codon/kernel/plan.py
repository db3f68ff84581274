"""The order of work for one alignment on one tree, whatever the model.

Each node keeps one row for each distinct pattern of the tips below it. A polytomy is a nest of
two-way joins with no branch between them. Independent joins of about the same size make one step,
so that a large tree takes few calls into NumPy. All rows of a class lie in one table:

    the transition matrices | a row of ones, for gaps | partly known codons | each step's joins

A tip's matrix holds the rows of its sense codons as it stands.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Ints
from ..alignment import CodonAlignment
from ..topology import Topology

_ROWS_A_STEP = 3000
# Padding this many rows costs as much as one more step.
_PADDING_A_STEP = 120


@dataclass(eq=False)
class Node:
    branch: int | None
    """The branch above; None inside a polytomy and at the root."""
    size: int
    children: tuple[Node, ...] = ()
    links: tuple[Ints, ...] = ()
    """For each child, its row under each of this node's rows."""
    height: int = 0
    rows: Ints = field(init=False)
    """Where its rows lie in the table."""
    symbols: Ints = field(init=False)
    """Of a tip's rows."""


@dataclass(frozen=True, eq=False)
class Step:
    rows: slice
    joins: int
    slots: slice | None
    """The matrices of the branches above the joins."""
    sides: Ints
    """2 x rows: the two rows whose product each row is."""


@dataclass(frozen=True, eq=False)
class PartlyKnown:
    """One tip's ambiguous codons."""

    slot: int
    rows: slice
    fits: Bools


class Plan:
    def __init__(self, data: CodonAlignment, topology: Topology) -> None:
        self.states, self.fits, self.n_tips = data.gap, data.fits, len(data.names)
        self.root, self.pattern_of_site, tips, joins = _nodes(data, topology)
        self.pattern_counts = np.bincount(self.pattern_of_site).astype(float)
        self.ones = len(topology.parents) * self.states
        self.n_rows = self.ones + 1
        self.partly_known: list[PartlyKnown] = []
        self.steps: list[Step] = []
        self._branches = list(range(len(tips)))
        for tip, node in enumerate(tips):
            self._place_tip(tip, node)
        for group in _groups(joins):
            self._place_joins(group)
        self.branch_of_slot = np.array(self._branches)
        self.slot_of_branch = np.argsort(self.branch_of_slot)

    def _take_rows(self, count: int) -> slice:
        self.n_rows += count
        return slice(self.n_rows - count, self.n_rows)

    def _place_tip(self, tip: int, node: Node) -> None:
        node.rows = np.where(
            node.symbols < self.states, tip * self.states + node.symbols, self.ones
        )
        if (partly := node.symbols > self.states).any():
            rows = self._take_rows(int(partly.sum()))
            node.rows[partly] = np.arange(rows.start, rows.stop)
            self.partly_known.append(PartlyKnown(tip, rows, self.fits[node.symbols[partly]]))

    def _place_joins(self, group: list[Node]) -> None:
        width, first_slot = group[0].size, len(self._branches)
        rows = self._take_rows(len(group) * width)
        sides = np.full((2, len(group), width), self.ones)
        for place, node in enumerate(group):
            node.rows = rows.start + place * width + np.arange(node.size)
            for side, (child, link) in enumerate(zip(node.children, node.links, strict=True)):
                sides[side, place, : node.size] = child.rows[link]
        self._branches += [node.branch for node in group if node.branch is not None]
        slots = None if group[0].branch is None else slice(first_slot, len(self._branches))
        self.steps.append(Step(rows, len(group), slots, sides.reshape(2, -1)))

    @cached_property
    def sums(self) -> Sums:
        return Sums(self)


class Sums:
    """How the reverse pass adds up, for each row, the slopes of the rows that were made from it.

    Scattered addition is slow in NumPy. So rows with about as many terms get a table of them,
    padded with a row of zeros, which one gather and one sum reduce.
    """

    def __init__(self, plan: Plan) -> None:
        self.place = np.zeros(plan.n_rows, dtype=np.intp)
        """Of each row's total. Place 0 holds zeros."""
        self.size = 1
        self.tables = [self._tables(step.sides.ravel(), plan.ones) for step in plan.steps]

    def _tables(self, targets: Ints, ignored: int) -> list[tuple[slice, Ints]]:
        zeros = len(targets)
        order = np.argsort(targets, kind="stable")
        order = order[targets[order] != ignored]
        starts = np.flatnonzero(np.diff(targets[order], prepend=-1))
        counts = np.diff(starts, append=len(order))
        bands = np.ceil(np.log(counts) / np.log(3) - 1e-9)
        tables = []
        for band in sorted(set(bands.tolist())):
            first, count = starts[bands == band], counts[bands == band]
            ranks = np.arange(count.max())[:, None]
            places = slice(self.size, self.size + len(first))
            self.size = places.stop
            self.place[targets[order[first]]] = np.arange(places.start, places.stop)
            table = np.where(ranks < count, order.take(first + ranks, mode="clip"), zeros)
            tables.append((places, table))
        return tables


def _nodes(data: CodonAlignment, topology: Topology) -> tuple[Node, Ints, list[Node], list[Node]]:
    """The root, its row at each site, the tips and the joins."""
    tips, joins = [], []
    finished: dict[int, tuple[Node, Ints]] = {}
    for tip, symbols in enumerate(data.symbols):
        used = np.bincount(symbols) > 0
        tips.append(Node(tip, int(used.sum())))
        tips[-1].symbols = np.flatnonzero(used)
        finished[tip] = tips[-1], (used.cumsum() - 1)[symbols]
    root = len(topology.parents)
    for index, children in enumerate(topology.children[len(tips) :], len(tips)):
        waiting = deque(sorted(map(finished.pop, children), key=lambda each: each[0].size))
        while len(waiting) > 1:
            (left, left_rows), (right, right_rows) = waiting.popleft(), waiting.popleft()
            pairs, rows = np.unique(left_rows * right.size + right_rows, return_inverse=True)
            branch = None if waiting or index == root else index
            height = max(left.height, right.height) + 1
            joins.append(Node(branch, len(pairs), (left, right), divmod(pairs, right.size), height))
            waiting.append((joins[-1], rows))
        finished[index] = waiting[0]
    return *finished[root], tips, joins


def _groups(joins: list[Node]) -> list[list[Node]]:
    """The joins of each step, the largest first."""
    levels = defaultdict(list)
    for node in sorted(joins, key=lambda node: (node.height, -node.size)):
        levels[node.height, node.branch is None].append(node)
    groups: list[list[Node]] = []
    for level in levels.values():
        groups.append([level[0]])
        padding = 0
        for node in level[1:]:
            width = groups[-1][0].size
            padding += width - node.size
            if padding > _PADDING_A_STEP or width * len(groups[-1]) > _ROWS_A_STEP:
                groups.append([])
                padding = 0
            groups[-1].append(node)
    return groups
