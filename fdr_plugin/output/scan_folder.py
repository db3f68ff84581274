"""The files of a scan's folder, and reading them back."""

import os
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import msgspec

from ..core.masks import Mask
from ..errors import InputError
from ..evidence.sites import Step
from ..io.source import Source
from .tsv import parse_rows

SCHEMA = 1
SITES = "sites.tsv"
GENES = "genes.tsv"
BRANCHES = "branches.tsv"
SUMMARY = "scan.json"
STORE = "store.sqlite"

OWN_FILES = (SITES, GENES, BRANCHES, SUMMARY, STORE)
_BRANCH_TEXTS = ("gene", "branch", "tips", "sites", "changes")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScanFolder:
    """The gene table is in memory. A gene's sites are read from the folder when asked for."""

    folder: Path
    rule: str
    """shared-prior, two-level, pooled or per-gene."""
    alpha: float
    claim: str
    """What the lists hold, in words."""
    programs: list[str]
    assumes: list[str]
    steps: list[Step]
    """Those of any gene."""
    setup: list[str] = field(default_factory=list)
    """Sentences on the genes' genetic codes, foregrounds and tested branches."""
    notes: list[str]
    cautions: list[str] = field(default_factory=list)
    masked: dict[str, list[Mask]] = field(default_factory=dict)
    """For each gene that has any."""
    provenance: dict[str, Any]
    genes: dict[str, list[Any]]
    """genes.tsv by column, as plain Python values."""
    site_columns: list[str]
    blocks: dict[str, list[int]]
    views: dict[str, int] = field(default_factory=dict)
    """The checksum of each alignment that the store keeps for the report."""
    branches_checksum: int | None = None
    n_reused: int = 0
    """The genes that this call took from an earlier run."""

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Self:
        """Read the folder of a scan that has finished."""
        path = Path(folder) / SUMMARY
        try:
            summary = msgspec.json.decode(Source.of(path).text)
            schema = summary.pop("schema")
            if schema == SCHEMA:
                masked = msgspec.convert(summary.pop("masked", {}), dict[str, list[Mask]])
                return cls(folder=path.parent.absolute(), masked=masked, **summary)
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{folder}: holds no finished scan; run `scan` again") from error
        raise InputError(f"{path}: has schema {schema!r}, not {SCHEMA}; upgrade fdr-plugin")

    def sites(self, gene: str) -> dict[str, list[Any]]:
        """One gene's rows of sites.tsv by column, less `gene` and `model`."""
        if gene not in self.blocks:
            raise InputError(f"{self.folder}: has no sites of a gene called {gene!r}; see {GENES}")
        offset, length, checksum = self.blocks[gene]
        with (self.folder / SITES).open("rb") as stream:
            stream.seek(offset)
            rows = stream.read(length)
        if zlib.crc32(rows) != checksum:
            raise InputError(f"{self.folder / SITES}: has changed since; run `scan` again")
        table = parse_rows(rows, self.site_columns)
        del table["gene"], table["model"]
        return table

    def branches(self) -> dict[str, list[Any]]:
        """branches.tsv by column. It is empty unless the model was episodic."""
        if self.branches_checksum is None:
            return {}
        header, _, rows = (stored := (self.folder / BRANCHES).read_bytes()).partition(b"\n")
        if zlib.crc32(stored) != self.branches_checksum:
            raise InputError(f"{self.folder / BRANCHES}: has changed since; run `scan` again")
        return parse_rows(rows, header.decode().split("\t"), texts=_BRANCH_TEXTS)

    @property
    def all_masks(self) -> list[Mask]:
        return [mask for masks in self.masked.values() for mask in masks]

    @property
    def failures(self) -> dict[str, str]:
        """The reason of each gene that failed."""
        pairs = zip(self.genes["gene"], self.genes["reason"], strict=True)
        return {gene: reason for gene, reason in pairs if reason is not None}
