"""A finished scan."""

from __future__ import annotations

import os
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from ..core.evidence import Step
from ..errors import InputError
from ..io.files import check_report_destination, write_atomically
from ..output.cells import parse_rows
from ..output.text import printable
from .layout import GENES, OWN_FILES, SITES, SUMMARY

SCHEMA = 1

_PLACE = re.compile(r"^.*?: ")
_PARTICULARS = re.compile(r"\S*\d\S*|'[^']*'|\"[^\"]*\"|\([^)]*\)")
_MOST_REASONS = 10


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scan:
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
    notes: list[str]
    provenance: dict[str, Any]
    genes: dict[str, list[Any]]
    """genes.tsv by column, as plain Python values."""
    site_columns: list[str]
    blocks: dict[str, list[int]]
    n_reused: int = 0
    """The genes that this call took from an earlier run."""

    @classmethod
    def open(cls, folder: str | os.PathLike[str]) -> Scan:
        """Read the folder of a scan that has finished."""
        path = Path(folder) / SUMMARY
        try:
            summary = orjson.loads(path.read_bytes())
            schema = summary.pop("schema")
            if schema == SCHEMA:
                return cls(folder=path.parent.absolute(), **summary)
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

    def report(self, path: str | os.PathLike[str]) -> None:
        """Save the self-contained HTML report."""
        from ..output.report.study import render_scan_report

        path = Path(path)
        check_report_destination(path, [self.folder / name for name in OWN_FILES])
        write_atomically(path, render_scan_report(self))

    @property
    def failures(self) -> dict[str, str]:
        """The reason of each gene that failed."""
        pairs = zip(self.genes["gene"], self.genes["reason"], strict=True)
        return {gene: reason for gene, reason in pairs if reason is not None}

    def failures_by_reason(self) -> list[tuple[int, str]]:
        """Commonest first: the number of genes that failed alike, and the first one's reason."""
        alike = defaultdict(list)
        for gene, reason in self.failures.items():
            cause = _PLACE.sub("", reason, count=1)
            cause = re.sub(rf"\b{re.escape(gene)}\b", "0", cause)
            alike[_PARTICULARS.sub("", cause)].append(reason)
        return sorted(((len(each), each[0]) for each in alike.values()), key=lambda p: -p[0])

    def summary(self) -> str:
        """The outcome on one screen."""
        genes, done = self.genes, len(self.blocks)
        listed = [count for count in genes["n_selected"] if count]
        lines = [
            f"Genes: {done} ok ({self.n_reused} reused), {len(genes['gene']) - done} failed",
            f"Rule: {self.rule}, alpha {self.alpha:g}",
        ]
        if self.rule != "per-gene":
            lines.append(f"Genes selected: {genes['selected'].count(True)}")
        lines += [
            f"Sites selected: {sum(listed)} of {sum(filter(None, genes['n_sites']))}",
            f"Genes with a selected site: {len(listed)}",
            self.claim,
            *(f"Assumes: {each}" for each in self.assumes[:3]),
            *self._failure_lines(),
            f"Tables: {self.folder / SITES}, {self.folder / GENES}",
        ]
        return "".join(f"{printable(line)}\n" for line in lines)

    def _failure_lines(self) -> list[str]:
        reasons = self.failures_by_reason()
        shown = reasons[:_MOST_REASONS]
        lines = [f"{count:7}  {'as in ' * (count > 1)}{reason}" for count, reason in shown]
        if rest := sum(count for count, _ in reasons[_MOST_REASONS:]):
            lines.append(f"{rest:7}  for other reasons")
        return ["Failed, and left out of the study:", *lines] if lines else []

    def __repr__(self) -> str:
        return f"<Scan of {len(self.genes['gene'])} genes by the {self.rule} rule in {self.folder}>"
