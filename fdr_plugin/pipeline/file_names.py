"""What the name of a file says, by the endings that the adapters declare."""

import re
from functools import cache
from typing import Literal

from .. import registry
from ..io.source import PACKED, Source, plain_name

Role = Literal["alignment", "tree", "result", "table"]
_OF_DATA: dict[Role, str] = {
    "alignment": "fasta|fas|fa|fna|ffn|fst|afa|mfa|aln|msa|phy|phylip|paml|pml|nuc|nex|nexus|nxs",
    "tree": "nwk|newick|nw|nh|tree|tre|trees|treefile|contree|best-gard",
}


def role_of(name: str) -> Role | None:
    stem, _, ending = plain_name(name).rpartition(".")
    return _roles().get(ending.lower()) if stem else None


def gene_of(source: Source) -> str:
    """The file's name, less the endings that programs and compression add."""
    return without_endings(source.path.name) if source.path else source.name


def without_endings(name: str, more_tags: tuple[str, ...] = ()) -> str:
    """Results also lose the tags that name their analysis."""
    return _tail(None if role_of(name) in _OF_DATA else more_tags).sub("", name, count=1)


@cache
def declared(field: Literal["tags", "run_files"]) -> tuple[str, ...]:
    return tuple(word for adapter in registry.adapters() for word in getattr(adapter, field))


@cache
def _roles() -> dict[str, Role]:
    roles = {ending: role for role, endings in _OF_DATA.items() for ending in endings.split("|")}
    for adapter in registry.adapters():
        for ending in adapter.endings:
            roles.setdefault(ending.lower(), "result" if adapter.priority >= 0 else "table")
    return roles


@cache
def _tail(more_tags: tuple[str, ...] | None) -> re.Pattern[str]:
    tags = () if more_tags is None else (*declared("tags"), *more_tags)
    endings = "|".join(map(re.escape, (*_roles(), *(each[1:] for each in PACKED), *tags)))
    return re.compile(rf"(?<=.)(?:\.(?:{endings}))+$", re.IGNORECASE)
