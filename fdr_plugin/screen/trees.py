"""Checks a tree against its gene. On a wrong tree one change looks like several, as if selected."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.segments import Segment
from ..codon.topology import Topology
from ..core.arrays import Ints
from .breakpoints import Stretch, breakpoint_price, find_stretches
from .columns import Columns
from .foreground import with_foreground
from .linkage import linkage_score
from .parsimony import count_changes
from .tree_check import TreeCheck
from .tree_search import FAR, build_tree, shorten
from .unrooted import canonical, splits

_SURE = 3
"""In standard errors."""
_LEAST_SAVING = 0.02
"""Of all changes. A search saves about 1% on the true tree of a large gene."""
_DENSE = 0.07
"""Breakpoints whose price is this share of all changes lie about as close as any can be found."""
_TOO_DENSE = 10
"""The linkage score that is left within the segments."""


def check_trees(data: CodonAlignment, given: Sequence[Segment], *, keep_tree: bool) -> TreeCheck:
    """Each segment as given, unless its codons strongly reject its tree or follow several.

    The segments are ranges of codons, in order. Most genes come as one.
    """
    columns = Columns.of(data)
    trials = [_Trial.of(columns, segment) for segment in given]
    check = TreeCheck(
        segments=list(given),
        n_given=len(given),
        held=keep_tree,
        rejected=any(trial.rejected for trial in trials),
        recombinant=any(trial.recombinant for trial in trials),
    )
    if keep_tree:
        return check
    by_trial = [trial.segments(data.names) for trial in trials]
    segments = [segment for each in by_trial for segment in each]
    new_branches = sum(
        len(set(splits(after[0].topology)) - set(splits(before.topology)))
        for before, after in zip(given, by_trial, strict=True)
        if len(after) == 1 and after[0] is not before
    )
    check = replace(check, segments=segments, new_branches=new_branches)
    if len(segments) == 1 or not len(columns):
        return check
    prices = [trial.price for trial, each in zip(trials, by_trial, strict=True) for _ in each]
    ranges = [_columns_of(segment, columns) for segment in segments]
    changes = sum(
        count_changes(columns.sets[:, part], segment.topology).sum()
        for part, segment in zip(ranges, segments, strict=True)
    )
    return replace(
        check,
        dense=bool(sum(prices[1:]) > _DENSE * changes),
        too_dense=linkage_score(columns, ranges) > _TOO_DENSE,
    )


def _columns_of(segment: Segment, columns: Columns) -> slice:
    return columns.within(segment.columns[0], segment.columns[-1] + 1)


@dataclass(frozen=True, eq=False)
class _Trial:
    """One given segment, and a shorter tree near its own."""

    given: Segment
    columns: Columns
    shorter: Topology
    rejected: bool
    recombinant: bool

    @classmethod
    def of(cls, of_gene: Columns, given: Segment) -> _Trial:
        columns = of_gene[_columns_of(given, of_gene)]
        if not len(columns):
            return cls(given, columns, given.topology, rejected=False, recombinant=False)
        start = canonical(given.topology)
        shorter = shorten(columns.sets, start)
        before, after = (count_changes(columns.sets, tree) for tree in (start, shorter))
        rejected = _rejects(columns, before, after)
        return cls(given, columns, shorter, rejected, linkage_score(columns) > _SURE)

    @cached_property
    def price(self) -> float:
        return breakpoint_price(self.columns, self.shorter)

    def segments(self, names: Sequence[str]) -> list[Segment]:
        sets, codons = self.columns.sets, self.given.columns
        whole = Stretch(int(codons[0]), int(codons[-1]) + 1, self.shorter)
        if self.rejected:
            rivals = shorten(sets, self.shorter, FAR), build_tree(sets)
            whole = replace(whole, topology=min(rivals, key=lambda t: count_changes(sets, t).sum()))
        if self.recombinant:
            stretches = find_stretches(self.columns, whole, self.price)
            if len(stretches) > 1 and _rejects(
                self.columns, self._changes([whole]), self._changes(stretches)
            ):
                return [self._segment(stretch, names) for stretch in stretches]
        return [self._segment(whole, names) if self.rejected else self.given]

    def _changes(self, stretches: list[Stretch]) -> Ints:
        return np.concatenate(
            [count_changes(each.sets_in(self.columns), each.topology) for each in stretches]
        )

    def _segment(self, stretch: Stretch, names: Sequence[str]) -> Segment:
        where = f"codons {stretch.start + 1} to {stretch.stop}"
        sets = stretch.sets_in(self.columns)
        tree = with_foreground(stretch.topology, self.given.topology, sets, names, where)
        return Segment(np.arange(stretch.start, stretch.stop), tree)


def _rejects(columns: Columns, before: Ints, after: Ints) -> bool:
    """Whether the saving in changes is large, beyond chance, and shared by synonymous changes.

    Convergent selection also favours a wrong tree, but not at third bases.
    """
    saved = before - after
    spread = np.sqrt(np.abs(np.bincount(columns.codons, saved)).sum())
    if saved.sum() <= max(_SURE * spread, _LEAST_SAVING * before.sum()):
        return False
    fair_share = saved.sum() * before[columns.third].sum() / before.sum()
    return bool(saved[columns.third].sum() >= fair_share / 3)
