"""Felsenstein's pruning for one class of sites, and its reverse pass.

Each node keeps one row per distinct pattern of the tips below it. A polytomy is taken as a chain
of two-way joins with no branch between them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Ints
from ..alignment import CodonAlignment
from ..topology import Topology

_TIPS_BETWEEN_RESCALINGS = 16
_TINY = 1e-290


@dataclass(eq=False)
class _Link:
    """Which row of a child each row of its parent uses."""

    child: int
    rows: Ints
    child_rows: int
    states: int

    @cached_property
    def _cells(self) -> Ints:
        return (self.rows[:, None] * self.states + np.arange(self.states)).ravel()

    def gather(self, messages: list[Floats], out: Floats) -> Floats:
        # Any mode but the default writes straight into `out`.
        return messages[self.child].take(self.rows, 0, out[: len(self.rows)], "clip")

    def add_up(self, by_parent_row: Floats) -> Floats:
        total = np.bincount(self._cells, by_parent_row.ravel(), self.child_rows * self.states)
        return np.asarray(total, dtype=np.float64).reshape(-1, self.states)


@dataclass(frozen=True, eq=False)
class _Join:
    left: _Link
    right: _Link
    branch: int | None
    """The branch above; None inside a polytomy and at the root."""
    rescaled_rows: Ints | None
    """Where the join rescales, the row of each site."""


@dataclass(eq=False)
class Trace:
    """What a forward pass leaves for the reverse pass. It can be filled again and again."""

    messages: list[Floats]
    scales: dict[int, Floats]
    root: Floats


class Pruner:
    def __init__(self, data: CodonAlignment, topology: Topology) -> None:
        self._states = data.gap
        self._tip_fits: list[Floats] = []
        self._joins: list[_Join] = []
        # For each finished node: its message, the row of each site, and its unscaled tips.
        nodes: dict[int, tuple[int, Ints, int]] = {}
        self._sizes: list[int] = []
        for tip, symbols in enumerate(data.symbols):
            # A tip's rows are the sense codons, and then the ambiguous symbols that it uses.
            used = np.bincount(symbols, minlength=data.gap) > 0
            used[: data.gap] = True
            self._tip_fits.append(data.fits[data.gap : len(used)][used[data.gap :]].astype(float))
            self._sizes.append(int(used.sum()))
            nodes[tip] = tip, (used.cumsum() - 1)[symbols], 1
        root = len(topology.parents)
        for node, children in enumerate(topology.children):
            if children:
                joined = nodes.pop(children[0])
                for child in children[1:]:
                    branch = node if child == children[-1] and node != root else None
                    joined = self._join(joined, nodes.pop(child), branch)
                nodes[node] = joined
        _, self.pattern_of_site, _ = nodes[root]
        self.pattern_counts = np.bincount(self.pattern_of_site).astype(float)
        self._site_of_pattern = np.empty(len(self.pattern_counts), dtype=np.intp)
        self._site_of_pattern[self.pattern_of_site] = np.arange(data.n_sites)
        self._scratch = np.empty((3, len(self.pattern_counts), self._states))

    def _join(
        self, left: tuple[int, Ints, int], right: tuple[int, Ints, int], branch: int | None
    ) -> tuple[int, Ints, int]:
        left_size, right_size = self._sizes[left[0]], self._sizes[right[0]]
        pairs, rows = np.unique(left[1] * right_size + right[1], return_inverse=True)
        tips = left[2] + right[2]
        rescales = tips >= _TIPS_BETWEEN_RESCALINGS
        self._joins.append(
            _Join(
                _Link(left[0], pairs // right_size, left_size, self._states),
                _Link(right[0], pairs % right_size, right_size, self._states),
                branch,
                rows if rescales else None,
            )
        )
        self._sizes.append(len(pairs))
        return len(self._sizes) - 1, rows, 1 if rescales else tips

    @property
    def trace_bytes(self) -> int:
        return sum(self._sizes) * self._states * 8

    def new_trace(self) -> Trace:
        block = np.empty((sum(self._sizes), self._states))
        return Trace(np.split(block, np.cumsum(self._sizes)[:-1]), {}, np.empty(0))

    def forward(self, matrices: Floats, equilibrium: Floats, trace: Trace) -> Floats:
        """The log-likelihood of each pattern."""
        messages = trace.messages
        for tip, fits in enumerate(self._tip_fits):
            if len(fits):
                messages[tip][: self._states] = matrices[tip]
                np.dot(fits, matrices[tip], out=messages[tip][self._states :])
            else:
                messages[tip] = matrices[tip]
        log_scale = np.zeros(len(self.pattern_counts))
        first, second, _ = self._scratch
        for node, join in enumerate(self._joins, len(self._tip_fits)):
            below = join.left.gather(messages, messages[node] if join.branch is None else first)
            below *= join.right.gather(messages, second)
            if join.rescaled_rows is not None:
                scale = trace.scales[node] = 1 / (np.dot(below, equilibrium) + _TINY)
                below *= scale[:, None]
                log_scale -= np.log(scale)[join.rescaled_rows[self._site_of_pattern]]
            if join.branch is not None:
                np.dot(below, matrices[join.branch], out=messages[node])
        trace.root = np.dot(messages[-1], equilibrium) + _TINY
        return np.log(trace.root) + log_scale

    def backward(
        self, matrices: Floats, equilibrium: Floats, trace: Trace, weights: Floats, out: Floats
    ) -> None:
        """Write to `out` the gradient, by `matrices`, of the weighted sum of `forward`."""
        messages = trace.messages
        first, second, third = self._scratch
        pending = {len(messages) - 1: np.outer(weights / trace.root, equilibrium)}
        for node, join in reversed(list(enumerate(self._joins, len(self._tip_fits)))):
            by_below = pending.pop(node)
            left, right = join.left.gather(messages, first), join.right.gather(messages, second)
            if join.rescaled_rows is not None:
                by_below *= trace.scales[node][:, None]
            if join.branch is not None:
                below = np.multiply(left, right, out=third[: len(left)])
                np.dot(below.T, by_below, out=out[join.branch])
                by_below = np.dot(by_below, matrices[join.branch].T, out=below)
            left *= by_below
            right *= by_below
            for link, by_row in ((join.left, right), (join.right, left)):
                by_child = link.add_up(by_row)
                if link.child >= len(self._tip_fits):
                    pending[link.child] = by_child
                else:
                    out[link.child] = by_child[: self._states]
                    if len(fits := self._tip_fits[link.child]):
                        out[link.child] += np.dot(fits.T, by_child[self._states :])
