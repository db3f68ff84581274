"""Carries the foreground branches of a given tree over to another topology."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..codon.topology import Topology
from ..errors import InputError
from .columns import BaseSets
from .tree_search import FAR, shorten
from .unrooted import canonical, neighbours_of, splits, topology_of

_BENEFIT_OF_DOUBT = 8
"""A foreground branch is given up only where that saves more changes than this."""


def with_foreground(
    tree: Topology, given: Topology, sets: BaseSets, names: Sequence[str], where: str
) -> Topology:
    """`tree`, or one nearly as short for `sets`, with the foreground of `given`.

    A clade whose branches are all foreground stays so, however they are rearranged.
    """
    if not given.foreground.any():
        return tree
    whole_clades = _wholly_foreground(given)
    marked = {split for split, mark in zip(splits(given), given.foreground, strict=True) if mark}
    needed = {split for split in marked if not _inside(split, whole_clades, len(names))}
    if not needed <= set(splits(tree)):
        anchors = np.repeat(_as_columns(sorted(needed), len(names)), _BENEFIT_OF_DOUBT, axis=1)
        tree = shorten(np.hstack([sets, anchors]), canonical(given), FAR)
    if lost := needed - set(splits(tree)):
        raise InputError(
            f"{where} reject the foreground branch to {_smaller_side(min(lost), names)}: those "
            "sequences are no clade there, so the tree is wrong or the gene has recombined. "
            "Correct the tree, choose another foreground, or add --keep-tree."
        )
    marks = [split in needed or _inside(split, whole_clades, len(names)) for split in splits(tree)]
    return _rooted_like(given, replace(tree, foreground=np.array(marks)))


def _wholly_foreground(topology: Topology) -> list[int]:
    """The tips of each largest side of a branch that is foreground throughout, with that branch."""
    background = np.append(~topology.foreground, False).astype(np.intp)
    for node, parent in enumerate(topology.parents.tolist()):
        background[parent] += background[node]
    everyone = (1 << topology.n_tips) - 1
    sides = []
    for node, clade in enumerate(topology.clades):
        if not background[node]:
            sides.append(clade)
        elif topology.foreground[node] and background[node] == background[-1]:
            sides.append(clade ^ everyone)
    largest: list[int] = []
    for side in sorted(sides, key=int.bit_count, reverse=True):
        if all(side & ~other for other in largest):
            largest.append(side)
    return largest


def _inside(split: int, sides: list[int], n_tips: int) -> bool:
    halves = split, split ^ ((1 << n_tips) - 1)
    return any(half != side and not half & ~side for side in sides for half in halves)


def _rooted_like(given: Topology, tree: Topology) -> Topology:
    """A root that divides a branch into foreground and background is part of the hypothesis."""
    at_root = given.children[-1]
    if len(at_root) > 2 or len(set(given.foreground[at_root])) == 1:
        return tree
    outside = at_root[int(given.foreground[at_root[0]])]
    node = splits(tree).index(splits(given)[outside])
    neighbours, ends = neighbours_of(tree), [node, int(tree.parents[node])]
    for end, other in ends, ends[::-1]:
        neighbours[end][neighbours[end].index(other)] = len(neighbours)
    rooted = topology_of([*neighbours, ends], root=len(neighbours))
    mark_of = dict(zip(splits(tree), tree.foreground, strict=True))
    marks = np.array([mark_of[split] for split in splits(rooted)])
    marks[rooted.clades.index(given.clades[outside])] = False
    return replace(rooted, foreground=marks)


def _as_columns(wanted: list[int], n_tips: int) -> BaseSets:
    """For each split, a column with one base on each side."""
    rows = [[1 + (split >> tip & 1) for split in wanted] for tip in range(n_tips)]
    return np.array(rows, dtype=np.uint8)


def _smaller_side(split: int, names: Sequence[str]) -> str:
    sides = ([name for tip, name in enumerate(names) if split >> tip & 1 == bit] for bit in (0, 1))
    side = min(sides, key=len)
    return ", ".join(side[:5]) + (f" and {len(side) - 5} more" if len(side) > 5 else "")
