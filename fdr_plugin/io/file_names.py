"""What the name of a file says: its compression, its kind and its gene."""

import re
from functools import cache
from typing import Literal

Role = Literal["alignment", "tree", "result", "table"]

PACKED = (".gz", ".bz2", ".xz", ".zst")
HYPHY_TAGS = "fubar|fubar-inv|fel|meme|slac"
_ENDINGS: dict[Role, str] = {
    "alignment": "fasta|fas|fa|fna|ffn|fst|afa|mfa|aln|msa|phy|phylip|paml|pml|nuc|nex|nexus|nxs",
    "tree": "nwk|newick|nw|nh|tree|tre|trees|treefile|contree",
    "result": "json|mlc|rst|out|codeml",
    "table": "csv|tsv|tab|xlsx|res|txt",
}
_ROLES = {ending: role for role, endings in _ENDINGS.items() for ending in endings.split("|")}


def as_text(name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def plain_name(name: str) -> str:
    """The file's name before it was compressed."""
    return name.rpartition(".")[0] if name.lower().endswith(PACKED) else name


def role_of(name: str) -> Role | None:
    stem, _, ending = plain_name(name).rpartition(".")
    return _ROLES.get(ending.lower()) if stem else None


def gene_of(name: str, tags: str = HYPHY_TAGS) -> str:
    """A name less its endings. Results also lose the `tags` that name their analysis."""
    is_data = role_of(name) in ("alignment", "tree")
    return _tail(None if is_data else tags).sub("", name, count=1)


@cache
def _tail(tags: str | None) -> re.Pattern[str]:
    endings = "|".join(filter(None, (*_ROLES, *(each[1:] for each in PACKED), tags)))
    return re.compile(rf"(?<=.)(?:\.(?:{endings}))+$", re.IGNORECASE)
