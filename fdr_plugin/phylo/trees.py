"""Trees from files, from Newick text, and from ETE or Bio.Phylo."""

import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeGuard

from ..errors import InputError
from ..io.source import Source
from .formats import NEXUS_HEADER, is_gard_json, is_instance
from .name_table import load_names
from .newick import parse_newick
from .tree import Node, Tree
lazy from .nexus import nexus_trees

_NEWICK_TEXT = re.compile(r"[\d\s]*+(?:\[.*?\]\s*)?\(|#NEXUS", re.I)


def load_tree(given: object, names: object = None) -> Tree:
    """The one tree in a file, in Newick text, or in an ETE or Bio.Phylo object.

    `names` pairs sequences with its tips, as `--names` does.
    """
    if names is not None:
        return replace(load_tree(given), tip_of=load_names(names))
    if is_tree_text(given):
        return _only_tree(_parse("tree", given))
    return _only_tree(read_trees(Source.of(given)))


def is_tree_text(given: object) -> TypeGuard[str]:
    looks_so = isinstance(given, str) and _NEWICK_TEXT.match(given)
    return bool(looks_so) and not os.access(str(given), os.F_OK)


def read_trees(source: Source) -> list[Tree]:
    if source.obj is not None:
        return [_from_object(source.name, source.obj)]
    return _parse(source.name, source.text)


def _parse(where: str, text: str) -> list[Tree]:
    if is_gard_json(text):
        raise InputError(f"{where}: is GARD's result for one gene. Give it to `fit` for that gene.")
    if NEXUS_HEADER.match(text):
        text = "\n".join(nexus_trees(text))
    if trees := parse_newick(where, text):
        return trees
    raise InputError(f"{where}: holds no tree. Give one in Newick or NEXUS format.")


def _only_tree(trees: list[Tree]) -> Tree:
    first = trees[0]
    if len({tuple((n.parent, n.name, repr(n.length)) for n in tree.nodes) for tree in trees}) > 1:
        raise InputError(
            f"{first.source}: holds {len(trees)} different trees. Keep only the one to use."
        )
    if len({tuple(node.labels for node in tree.nodes) for tree in trees}) == 1:
        return first
    note = f"The file's {len(trees)} trees differ only in their branch labels, so none is used."
    return replace(first, nodes=[replace(n, labels="") for n in first.nodes], notes=(note,))


def _from_object(where: str, given: Any) -> Tree:
    if isinstance(given, Tree):
        return given
    if is_instance(given, "ete4", "Tree"):
        nodes = _flatten(given, lambda n: (n.children, n.name, n.dist, n.props.get("mark", "")))
        return Tree(nodes, where)
    if is_instance(given, "ete3", "TreeNode"):
        nodes = _flatten(given, lambda n: (n.children, n.name, n.dist, getattr(n, "mark", "")))
        # ete3 fills in 1.0 where the tree gave no length.
        if all(node.length == 1 for node in nodes[1:]):
            nodes = [replace(node, length=math.nan) for node in nodes]
        return Tree(nodes, where)
    if is_instance(given, "Bio.Phylo", "Tree", "Clade"):
        return Tree(_flatten(given.root, lambda n: (n.clades, n.name, n.branch_length, "")), where)
    raise InputError(
        f"{where}: is not a tree. Give a path, Newick text, or an ETE or Bio.Phylo tree."
    )


def _flatten(root: Any, parts: Callable[[Any], tuple[Sequence[Any], Any, Any, Any]]) -> list[Node]:
    nodes: list[Node] = []
    waiting = [(root, -1)]
    while waiting:
        item, parent = waiting.pop()
        children, name, length, labels = parts(item)
        waiting += [(child, len(nodes)) for child in reversed(children)]
        length = math.nan if length is None else float(length)
        nodes.append(Node(parent, "" if name is None else str(name), length, str(labels)))
    return nodes
