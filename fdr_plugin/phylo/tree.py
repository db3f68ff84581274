"""A tree as it was given, before it is matched to an alignment."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(slots=True)
class Node:
    parent: int
    """An index into the tree's nodes; -1 for the root."""
    name: str = ""
    length: float = math.nan
    labels: str = ""
    """What was written apart from the name and length, such as `#1`."""


@dataclass(frozen=True, eq=False)
class Tree:
    nodes: list[Node]
    """In the order written: each parent before its children."""
    source: str = "tree"
    notes: tuple[str, ...] = ()
    inferred: bool = False
    """True if nobody chose where the root is."""
    tip_of: Mapping[str, str] = field(default_factory=dict)
    """The tips that the user gave for sequences of other names."""

    @property
    def tips(self) -> list[int]:
        parents = {node.parent for node in self.nodes}
        return [index for index in range(len(self.nodes)) if index not in parents]
