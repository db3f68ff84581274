"""A tree with its selected branches and their sites, for Matplotlib and the report alike."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np

from ..codon.splits import Splits
from ..codon.topology import Topology
from .gene_view import GeneView
from .tree_layout import TreeLayout


class Mark(msgspec.Struct, frozen=True):
    name: str
    nodes: list[int]
    """Those below its branches. A branch of another segment's tree has none."""
    sites: list[int]
    changes: list[str]
    """As in K45R."""


class BranchMap(msgspec.Struct, frozen=True):
    names: tuple[str, ...]
    tree: TreeLayout
    marks: list[Mark]
    """From the top of the tree down."""
    is_foreground: bool = False
    """Then the one mark is the user's choice and not a finding, and its sites are the list."""


def is_branch_site(model: str | None) -> bool:
    """Of codeml's too, which has some that `fit` lacks."""
    return (model or "").startswith("bs")


def branch_map(
    view: GeneView | None, model: str | None, branches: Mapping[str, list[Any]]
) -> BranchMap | None:
    """`branches` has one gene's rows of the table of branches. A site model has no map."""
    if view is None or not view.trees:
        return None
    lengths = np.diff([0, *view.breakpoints, len(view.sequences[0]) // 3])
    tree = view.trees[int(lengths[: len(view.trees)].argmax())]
    if not branches.get("branch"):
        if not (tree.foreground and is_branch_site(model)):
            return None
        return BranchMap(view.names, tree, [Mark("Foreground", tree.foreground, [], [])], True)
    nodes = _nodes_by_tips(tree, view.names)
    columns = (branches[name] for name in ("selected", "branch", "tips", "sites", "changes"))
    marks = [
        Mark(
            name,
            nodes[tips],
            list(map(int, sites.split())),
            changes.split(),
        )
        for is_selected, name, tips, sites, changes in zip(*columns, strict=True)
        if is_selected
    ]
    marks.sort(key=lambda mark: tree.rows[mark.nodes[0]] if mark.nodes else np.inf)
    return BranchMap(view.names, tree, marks)


def _nodes_by_tips(tree: TreeLayout, names: tuple[str, ...]) -> dict[str, list[int]]:
    size = len(tree.parents)
    topology = Topology(np.array(tree.parents), np.ones(size), np.zeros(size, dtype=np.bool_))
    splits, nodes = Splits([topology], names), defaultdict(list)
    for node, place in enumerate(splits.of_tree[0]):
        nodes[", ".join(splits.tips(splits.sides[place]))].append(node)
    return nodes
