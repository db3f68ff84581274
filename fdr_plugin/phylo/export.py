"""Alignments and trees in the forms that other programs take."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

lazy from ete3 import Tree

from ..codon.topology import Topology
from .alignment import Alignment
from .newick import quote

Features = Sequence[Mapping[str, Any]]
"""For each branch: numbers, or lists of plain words."""


def to_fasta(alignment: Alignment) -> str:
    pairs = zip(alignment.names, alignment.sequences, strict=True)
    return "".join(f">{name}\n{sequence}\n" for name, sequence in pairs)


def to_newick(topology: Topology, names: Sequence[str], features: Features = ()) -> str:
    """With exact lengths, PAML's `#1` on foreground branches, and features as NHX comments."""
    branches = [
        (" #1" if marked else "") + ("" if math.isnan(length) else f":{length!r}")
        for marked, length in zip(topology.foreground, topology.lengths.tolist(), strict=True)
    ]
    for branch, own in enumerate(features):
        if own:
            branches[branch] += f"[&&NHX{''.join(map(_nhx, own.items()))}]"
    branches.append(";")
    children = topology.children
    pieces = []
    waiting: list[int | str] = [len(topology.parents)]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif not children[item]:
            pieces.append(quote(names[item]) + branches[item])
        else:
            pieces.append("(")
            waiting.append(")" + branches[item])
            for child in reversed(children[item]):
                waiting += [child, ","]
            waiting.pop()
    return "".join(pieces)


def _nhx(feature: tuple[str, Any]) -> str:
    name, value = feature
    text = "|".join(map(str, value)) if isinstance(value, list) else str(value)
    return f":{name}={text}" if text else ""


def to_ete3(topology: Topology, names: Sequence[str], features: Features = ()) -> Any:
    """An ete3 tree. Foreground branches have the feature `mark`, as in ete3's EvolTree."""
    with warnings.catch_warnings():
        # Compiling ete3 warns of its string escapes.
        warnings.simplefilter("ignore", SyntaxWarning)
        nodes = [Tree(name=name) for name in names]
    nodes += [Tree() for _ in range(len(names), len(topology.parents) + 1)]
    for index, parent in enumerate(topology.parents.tolist()):
        node = nodes[parent].add_child(nodes[index])
        if not math.isnan(topology.lengths[index]):
            node.dist = float(topology.lengths[index])
        if topology.foreground[index]:
            node.add_feature("mark", " #1")
    for node, own in zip(nodes, features, strict=False):
        node.add_features(**own)
    nodes[-1].dist = 0.0
    return nodes[-1]
