"""Checks a tree against its gene. On a wrong tree one change looks like several, as if selected."""

from dataclasses import dataclass

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.segments import Segment
from ..codon.topology import Topology
from ..core.arrays import Ints
from .breakpoints import Stretch, find_stretches
from .columns import Columns
from .foreground import with_foreground
from .linkage import linkage_score
from .parsimony import count_changes
from .tree_search import FAR, build_tree, shorten
from .unrooted import canonical, splits

_SURE = 3
"""In standard errors."""
_LEAST_SAVING = 0.02
"""Of all changes. A search saves about 1% on the true tree of a large gene."""
_TOO_DENSE = 10


@dataclass(frozen=True, eq=False)
class TreeCheck:
    segments: list[Segment]
    """New trees have no lengths."""
    new_branches: int = 0
    """Those of a tree that replaces the given one for the whole gene."""
    dense: bool = False
    """True if the segments leave recombination within them."""
    withheld: str | None = None
    """Why no list of sites can hold its level."""
    notes: tuple[str, ...] = ()
    methods: str = ""
    """For a paper's methods."""

    @property
    def breakpoints(self) -> tuple[int, ...]:
        """The codons, from 1, after which the tree changes."""
        return tuple(int(segment.columns[0]) for segment in self.segments[1:])


def check_tree(data: CodonAlignment, topology: Topology, *, keep_tree: bool) -> TreeCheck:
    """The tree as given, unless the gene strongly rejects it or has more than one."""
    as_given = [Segment(np.arange(data.n_sites), topology)]
    columns = Columns.of(data)
    if not len(columns):
        return TreeCheck(as_given, methods=_KEPT)
    given = canonical(topology)
    on_given = count_changes(columns.sets, given)
    best = shorten(columns.sets, given)
    rejected = _rejects(columns, on_given, count_changes(columns.sets, best))
    recombinant = linkage_score(columns) > _SURE
    if keep_tree:
        return TreeCheck(as_given, notes=_warnings(rejected, recombinant), methods=_HELD)
    if rejected:
        rivals = shorten(columns.sets, best, FAR), build_tree(columns.sets)
        best = min(rivals, key=lambda tree: count_changes(columns.sets, tree).sum())
    if recombinant and (check := _in_segments(data, columns, topology, best)):
        return check
    if not rejected:
        return TreeCheck(as_given, methods=_KEPT)
    best = with_foreground(best, topology, columns.sets, data.names, "The gene")
    new_branches = len(set(splits(best)) - set(splits(given)))
    saved = on_given.sum() - count_changes(columns.sets, best).sum()
    change = f"{new_branches} new branches, which needs {saved} fewer base changes"
    return TreeCheck(
        [Segment(np.arange(data.n_sites), best)],
        new_branches,
        notes=(f"The gene rejects the tree, so one was used with {change}. {_HOW_TO_KEEP}",),
        methods=f"{_CHECKED} The topology was rejected, and replaced by one with {change}.",
    )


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


def _in_segments(
    data: CodonAlignment, columns: Columns, given: Topology, whole: Topology
) -> TreeCheck | None:
    stretches = find_stretches(columns, data.n_sites, whole)
    ranges = [columns.within(stretch.start, stretch.stop) for stretch in stretches]
    by_stretch = [
        count_changes(columns.sets[:, part], stretch.topology)
        for part, stretch in zip(ranges, stretches, strict=True)
    ]
    if len(stretches) < 2 or not _rejects(
        columns, count_changes(columns.sets, whole), np.concatenate(by_stretch)
    ):
        return None
    segments = [_segment(stretch, columns, given, data) for stretch in stretches]
    leftover = linkage_score(columns, ranges)
    cuts = ", ".join(str(stretch.stop) for stretch in stretches[:-1])
    change = f"cut after codons {cuts} into {len(segments)} segments, each with its own tree"
    return TreeCheck(
        segments,
        dense=leftover > _SURE,
        withheld=_WITHHELD if leftover > _TOO_DENSE else None,
        notes=(f"The gene shows recombination, so it was {change}. {_HOW_TO_KEEP}",),
        methods=f"{_CHECKED} Recombination was found, and the gene was {change}.",
    )


def _segment(stretch: Stretch, columns: Columns, given: Topology, data: CodonAlignment) -> Segment:
    sets = columns.sets[:, columns.within(stretch.start, stretch.stop)]
    where = f"The gene shows recombination, and the part from codon {stretch.start + 1}"
    tree = with_foreground(stretch.topology, given, sets, data.names, where)
    return Segment(np.arange(stretch.start, stretch.stop), tree)


def _warnings(rejected: bool, recombinant: bool) -> tuple[str, ...]:
    faults = {"rejects the tree": rejected, "shows recombination": recombinant}
    found = " and ".join(fault for fault, present in faults.items() if present)
    return (f"The gene {found}, so sites listed with --keep-tree may be false.",) if found else ()


_CHECKED = (
    "The topology was compared with the most parsimonious one found, and the gene was tested for "
    "recombination by the compatibility of nearby columns."
)
_KEPT = f"{_CHECKED} Neither led to a change."
_HELD = "The topology was held as given."
_HOW_TO_KEEP = "--keep-tree holds the given tree."
_WITHHELD = (
    "No site is listed: crossovers are too dense to give each stretch its tree, so repeated "
    "changes cannot be told from selection."
)
