"""Columns of an alignment that share a tree."""

from dataclasses import dataclass

from ..core.arrays import Ints
from .topology import Topology


@dataclass(frozen=True, eq=False)
class Segment:
    columns: Ints
    """Rising, and counted from 0."""
    topology: Topology
