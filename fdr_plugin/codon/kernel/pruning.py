"""Felsenstein's pruning for several classes of sites at once, and two passes back down the tree.

NumPy and not Numba, whose start-up costs as much as a whole fit of a usual gene.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints
from .plan import Node, Plan, Step

Reals = NDArray[Any]
"""In single or in double precision."""
Precision = type[np.float32] | type[np.float64]


class Pruner:
    """Fill `matrices`, then call `forward`. Arrays have classes on their first axis."""

    def __init__(self, plan: Plan, classes: int, precision: Precision) -> None:
        self._plan, self._precision, self._classes = plan, precision, classes
        self._tiny = np.finfo(precision).tiny * 1e3
        self._table = np.empty((classes, plan.n_rows, plan.states), precision)
        self._table[:, plan.ones] = 1
        self.matrices = self._table[:, : plan.ones].reshape(classes, -1, plan.states, plan.states)
        """`[k, slot, j, i]` is the probability of going from i to j."""
        self._scales = np.empty((classes, plan.n_rows), precision)
        self._logs = np.zeros((classes, plan.n_rows))
        self._widest = max(step.sides.shape[1] for step in plan.steps)
        self._pairs = np.empty(classes * 2 * self._widest * plan.states, precision)
        self._ones = np.ones(plan.states, precision)

    def forward(self, root: Floats) -> Floats:
        """Each pattern's log-likelihood, given the frequencies at the root."""
        plan, table = self._plan, self._table
        for tip in plan.partly_known:
            table[:, tip.rows] = tip.fits @ self.matrices[:, tip.slot]
        for step in plan.steps:
            below, right = self._sides(step)
            below *= right
            total = below @ self._ones + self._tiny
            below *= np.divide(1, total, out=self._scales[:, step.rows])[..., None]
            self._logs[:, step.rows] = self._logs.take(step.sides, 1).sum(axis=1) + np.log(total)
            if step.slots is None:
                table[:, step.rows] = below
            else:
                out = _by_join(table[:, step.rows], step)
                np.matmul(_by_join(below, step), self.matrices[:, step.slots], out=out)
        rows = plan.steps[-1].rows
        self._root: Reals = root.astype(self._precision)
        self._at_root = table[:, rows] @ self._root + self._tiny
        return np.log(self._at_root) + self._logs[:, rows]

    def _sides(self, step: Step) -> tuple[Reals, Reals]:
        size = step.sides.shape[1]
        pairs = self._pairs[: self._classes * 2 * size * self._plan.states]
        pairs = pairs.reshape(2, self._classes, size, -1)
        for side, out in zip(step.sides, pairs, strict=True):
            self._table.take(side, 1, out, "clip")  # Any mode but the default writes straight in.
        return pairs[0], pairs[1]

    def backward(self, weights: Floats, scratch: Scratch) -> Reals:
        """The gradient, by `matrices`, of the weighted sum of what `forward` gave."""
        plan, sums, totals = self._plan, self._plan.sums, scratch.totals[: self._classes]
        by_matrix = scratch.by_matrix[: self._classes]
        for step, tables in zip(reversed(plan.steps), reversed(sums.tables), strict=True):
            if step is plan.steps[-1]:
                by_below = (weights / self._at_root).astype(self._precision)[..., None] * self._root
            else:
                by_below = totals.take(sums.place[step.rows], 1, mode="clip")
            by_below *= self._scales[:, step.rows, None]
            left, right = self._sides(step)
            size = left.shape[1]
            terms = scratch.terms(self._classes, 2 * size + 1)
            if step.slots is not None:
                below = _by_join(np.multiply(left, right, out=terms[:, :size]), step)
                by_join = _by_join(by_below, step)
                np.matmul(below.swapaxes(2, 3), by_join, out=by_matrix[:, step.slots])
                np.matmul(by_join, self.matrices[:, step.slots].swapaxes(2, 3), out=below)
                by_below = terms[:, :size]
            np.multiply(by_below, left, out=terms[:, size:-1])
            np.multiply(by_below, right, out=terms[:, :size])
            terms[:, -1] = 0
            for places, table in tables:
                np.add.reduce(terms.take(table, 1, mode="clip"), axis=1, out=totals[:, places])
        tip_rows = sums.place[: plan.n_tips * plan.states].reshape(plan.n_tips, -1)
        for by_class, total in zip(by_matrix, totals, strict=True):
            total.take(tip_rows, 0, by_class[: plan.n_tips], "clip")
        for tip in plan.partly_known:
            by_matrix[:, tip.slot] += tip.fits.T @ totals[:, sums.place[tip.rows]]
        return by_matrix

    def around(self) -> Iterator[tuple[int, Reals, Reals]]:
        """After `forward`: each branch, with the vectors above and below it, parents first.

        Both are classes x patterns x codons. `(above * (below @ matrix)).sum(-1)` is 1 for the
        branch's own matrix, and so for any other it is the ratio of the likelihoods.
        """
        root = self._plan.root
        above = np.broadcast_to(self._root, (*self._at_root.shape, len(self._root)))
        waiting = [(root, np.arange(root.size), above / self._at_root[..., None])]
        while waiting:
            node, rows, above = waiting.pop()
            if not node.children:
                assert node.branch is not None
                below = self._fits.take(node.symbols[rows], 0)
                yield node.branch, above, np.broadcast_to(below, above.shape)
                continue
            under = [link[rows] for link in node.links]
            left, right = map(self._messages, node.children, under, strict=True)
            scales = self._scales.take(node.rows[rows], 1)[..., None]
            right *= scales
            if node.branch is not None:
                yield node.branch, above, left * right
                matrices = self.matrices[:, self._plan.slot_of_branch[node.branch]]
                above = above @ matrices.swapaxes(1, 2)
            left *= scales
            sides = zip(node.children, under, (above * right, above * left), strict=True)
            # With the lower child on top, few wait at any time.
            waiting += sorted(sides, key=lambda side: -side[0].height)

    def _messages(self, node: Node, rows: Ints) -> Reals:
        return self._table.take(node.rows[rows], 1, mode="clip")

    @cached_property
    def _fits(self) -> Reals:
        return self._plan.fits.astype(self._precision)


class Scratch:
    """Room for one reverse pass at a time."""

    def __init__(self, plan: Plan, classes: int, precision: Precision) -> None:
        self._states = states = plan.states
        self.totals = np.zeros((classes, plan.sums.size, states), precision)
        self.by_matrix = np.empty((classes, plan.ones // states, states, states), precision)
        widest = max(step.sides.size for step in plan.steps) + 1
        self._terms = np.empty(classes * widest * states, precision)

    def terms(self, classes: int, rows: int) -> Reals:
        return self._terms[: classes * rows * self._states].reshape(classes, rows, -1)


def _by_join(rows: Reals, step: Step) -> Reals:
    return rows.reshape(len(rows), step.joins, -1, rows.shape[-1])
