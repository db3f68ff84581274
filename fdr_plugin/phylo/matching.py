"""Turning a given tree into the unrooted topology of an alignment's sequences."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..codon.topology import Topology
from ..errors import InputError
from .foreground import mark_foreground, names_any
from .labels import labelled_branches, split_tip_name
from .tip_names import find_tips, loose
from .tree import Tree


def match_tree(
    tree: Tree,
    names: Sequence[str],
    foreground: Sequence[str] = (),
    *,
    titles: Sequence[str] = (),
    needs_foreground: bool = False,
) -> tuple[Topology, list[str]]:
    """The topology, and notes on what was changed. `titles` are those of the Alignment."""
    if len(names) < 2:
        raise InputError(f"{tree.source}: a tree needs at least two sequences.")
    known = {loose(name) for name in (*names, *titles)}
    split = {tip: split_tip_name(tree.nodes[tip].name, known) for tip in tree.tips}
    tip_names = {tip: own for tip, (own, _) in split.items()}
    tips, matched = find_tips(tree.source, tip_names, names, titles, tree.tip_of)
    marks, notes = labelled_branches(tree, {tip: rest for tip, (_, rest) in split.items()})
    if foreground:
        notes = ["--foreground replaces the tree's own labels."] if any(marks) else []
        marks = [False] * len(marks)
    wanted = [foreground] if isinstance(foreground, str) else foreground
    absent = sorted(set(tip_names) - set(tips))
    if names_any(wanted, [tip_names[tip] for tip in absent]):
        # A species tree's foreground means the same, whichever sequences a gene lacks.
        every = [*tips, *absent]
        marks = _named_marks(tree, every, names, [tip_names[tip] for tip in every], wanted)
        wanted = ()
    topology, changes = _pruned(tree, tips, marks)
    notes = [*tree.notes, *matched, *notes, *changes]
    if wanted:
        topology, marked = mark_foreground(
            topology, names, [tip_names[tip] for tip in tips], wanted, has_root=not tree.inferred
        )
        notes += marked
    if needs_foreground:
        if absent and any(marks) and not topology.foreground.any():
            raise InputError(
                f"{tree.source}: the gene lacks the foreground, as it has no sequence on one side "
                "of that branch."
            )
        _check_foreground(tree.source, topology, notes)
    return _unrooted(topology), notes


def _named_marks(
    tree: Tree, tips: list[int], names: Sequence[str], tip_names: list[str], wanted: Sequence[str]
) -> list[bool]:
    """For each node of the whole tree. The first of its `tips` are the sequences in `names`."""
    whole, _ = _pruned(tree, tips, [False] * len(tree.nodes))
    names = [*names, *tip_names[len(names) :]]
    whole, _ = mark_foreground(whole, names, tip_names, wanted, has_root=not tree.inferred)
    marked = set(compress(whole.clades, whole.foreground))
    below = [0] * len(tree.nodes)
    for row, tip in enumerate(tips):
        below[tip] = 1 << row
    for index in range(len(below) - 1, 0, -1):
        below[tree.nodes[index].parent] |= below[index]
    return [clade in marked for clade in below]


def _check_foreground(where: str, topology: Topology, notes: list[str]) -> None:
    if not topology.foreground.any():
        raise InputError(
            " ".join([f"{where}: no branch is foreground.", *notes])
            + " Label the branches with #1, or name them with --foreground."
        )
    if topology.foreground.all():
        raise InputError(f"{where}: every branch is foreground. Mark fewer, or use a site model.")


def _pruned(tree: Tree, tips: list[int], marks: list[bool]) -> tuple[Topology, list[str]]:
    """Keep the given tips and the forks between them; the branches in between are joined."""
    parents = [0] * len(tips)
    lengths = [0.0] * len(tips)
    kinds: list[set[bool]] = [set() for _ in tips]
    arriving: dict[int, list[int]] = {node: [row] for row, node in enumerate(tips)}
    negative = 0
    for index in _children_first(tree):
        below = arriving.pop(index, None)
        if below is None:
            continue
        kept = below[0]
        if len(below) > 1:
            kept = len(parents)
            for child in below:
                parents[child] = kept
            parents.append(0)
            lengths.append(0.0)
            kinds.append(set())
        node = tree.nodes[index]
        negative += node.length < 0
        lengths[kept] += 0.0 if node.length < 0 else node.length
        kinds[kept].add(marks[index])
        arriving.setdefault(node.parent, []).append(kept)
    counts = {
        "Tips pruned from the tree, as they have no sequence": len(tree.tips) - len(tips),
        "Negative branch lengths set to 0": negative,
        "Branches joined from foreground and background parts, and taken as foreground": sum(
            len(kind) > 1 for kind in kinds[:-1]
        ),
    }
    topology = Topology(
        np.array(parents[:-1], dtype=np.intp),
        np.array(lengths[:-1]),
        np.array([True in kind for kind in kinds[:-1]]),
    )
    return topology, [f"{what}: {count}." for what, count in counts.items() if count]


def _children_first(tree: Tree) -> list[int]:
    """The nodes in the order that their brackets close."""
    order: list[int] = []
    path: list[int] = []
    for index, node in enumerate(tree.nodes):
        while path and path[-1] != node.parent:
            order.append(path.pop())
        path.append(index)
    return order + path[::-1]


def _unrooted(topology: Topology) -> Topology:
    """Only the sum of a root's two branches can be estimated, unless their models differ."""
    root = len(topology.parents)
    children = np.flatnonzero(topology.parents == root)
    if root == 2 or len(children) > 2 or len(set(topology.foreground[children])) > 1:
        return topology
    other, new_root = children
    parents, lengths = topology.parents[:-1].copy(), topology.lengths[:-1].copy()
    parents[other] = new_root
    lengths[other] += topology.lengths[new_root]
    return replace(topology, parents=parents, lengths=lengths, foreground=topology.foreground[:-1])
