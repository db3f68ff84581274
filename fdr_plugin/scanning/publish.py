"""The study-wide step: from stored genes to a scan's three files."""

import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import msgspec

from ..core.version import __version__
from ..evidence.sites import VALUE_COLUMN, SiteEvidence
from ..io.files import write_atomically
from ..io.json import dumps
from ..io.source import Source, as_text
from ..options import Options
from ..output.json import options_record
from ..output.report.setup import setup_sentences
from ..output.scan_folder import BRANCHES, GENES, SCHEMA, SITES, SUMMARY
from ..output.tsv import header_of, rows_of
from ..selection.posteriors import local_fdr
from .branches import branches_text
from .rules import StudyLists
from .store import Gene, Store
from .study import Study

_GENE_COLUMNS = (
    "gene",
    "status",
    "reason",
    "model",
    "evidence",
    "n_sites",
    "complete",
    "lnL",
    "null_model",
    "null_lnL",
    "lrt_statistic",
    "lrt_p_value",
    "posterior",
    "p_value",
    "q_value",
    "selected",
    "n_selected",
    "notes",
)


@dataclass
class Written:
    site_columns: list[str]
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each gene's row of the gene table."""
    blocks: dict[str, tuple[int, int, int]] = field(default_factory=dict)
    """Where each gene's sites are in the file: the offset, the length and a checksum."""


def publish(
    out: Path,
    store: Store,
    names: Sequence[str],
    options: Options,
    *,
    failures: Mapping[str, str] = {},
    rule: str = "auto",
    notes: Sequence[str] = (),
    provenance: Mapping[str, Any] = {},
) -> None:
    genes = [Gene.of(name, store.get(name, "facts")) for name in names if name not in failures]
    study = Study(genes=genes, store=store, options=options)
    rule, claim = study.choose_rule(rule)
    lists = study.apply(rule)
    written = _replace_sites(out, study, lists)
    if branches := branches_text(study, lists):
        write_atomically(out / BRANCHES, branches)
    table = gene_table(names, written.rows, failures)
    write_atomically(out / GENES, header_of(table) + rows_of(table.values()))
    summary = {
        "schema": SCHEMA,
        "provenance": provenance,
        "rule": rule,
        "alpha": options.alpha,
        "claim": claim,
        "programs": sorted({gene.outline.program or "" for gene in genes} - {""}),
        "assumes": sorted({gene.outline.assumes or "" for gene in genes} - {""}),
        "steps": sorted({step for gene in genes for step in gene.outline.steps}),
        "setup": setup_sentences([gene.outline for gene in genes]),
        "notes": [*notes, *study.notes(rule)],
        "cautions": study.cautions,
        "masked": {gene.outline.gene: gene.outline.masked for gene in genes if gene.outline.masked},
        "genes": table,
        "site_columns": written.site_columns,
        "blocks": written.blocks,
        "branches_checksum": zlib.crc32(branches) if branches else None,
        "views": {
            name: zlib.crc32(view) for name in written.blocks if (view := store.get(name, "view"))
        },
    }
    # Written last, it marks the scan as finished.
    write_atomically(out / SUMMARY, dumps(summary) + "\n")


def provenance_of(source: Source, options: Options) -> dict[str, Any]:
    return {
        "program": "fdr-plugin",
        "version": __version__,
        "input": as_text(source.name),
        "options": options_record(options),
    }


def _replace_sites(out: Path, study: Study, lists: StudyLists | None) -> Written:
    partial = out / f".{SITES}.partial"
    try:
        with partial.open("wb") as stream:
            written = write_sites(stream, study, lists)
            stream.flush()
            os.fsync(stream.fileno())
        # Files of two different scans must never lie side by side.
        for name in (SUMMARY, GENES, BRANCHES):
            (out / name).unlink(missing_ok=True)
        partial.replace(out / SITES)
    finally:
        partial.unlink(missing_ok=True)
    return written


def write_sites(stream: IO[bytes], study: Study, lists: StudyLists | None) -> Written:
    own = _own_columns(study.genes, lists)
    further = {
        name: f"input_{name}" if name in own else name
        for gene in study.genes
        for name in gene.column_names
    }
    written = Written([*own, *further.values()])
    stream.write(header_of(written.site_columns))
    for index, gene in enumerate(study.genes):
        name = gene.outline.gene
        table, written.rows[name] = _tables_of(study, gene, lists, index)
        columns = msgspec.json.decode(study.store.get(name, "columns"))
        table |= {further[title]: column for title, column in columns.items()}
        unknown = [""] * len(table["gene"])
        block = rows_of(
            unknown if table.get(title) is None else table[title] for title in written.site_columns
        )
        written.blocks[name] = (stream.tell(), len(block), zlib.crc32(block))
        stream.write(block)
    return written


def gene_table(
    names: Sequence[str], rows: Mapping[str, Mapping[str, Any]], failures: Mapping[str, str]
) -> dict[str, list[Any]]:
    every = [
        rows.get(name) or {"gene": name, "status": "failed", "reason": failures[name]}
        for name in names
    ]
    return {column: [row.get(column) for row in every] for column in _GENE_COLUMNS}


def _own_columns(genes: Sequence[Gene], lists: StudyLists | None) -> list[str]:
    kinds = {gene.outline.kind for gene in genes} or {"posterior"}
    values = [column for kind, column in VALUE_COLUMN.items() if kind in kinds]
    return [
        *("gene", "model", "site", "source_site", *values, "q_value", "selected"),
        *(["local_fdr"] if "posterior" in kinds else []),
        *(["per_gene_posterior"] if lists and lists.posteriors else []),
        "per_gene_q_value",
    ]


def _tables_of(
    study: Study, gene: Gene, lists: StudyLists | None, index: int
) -> tuple[dict[str, Any], dict[str, Any]]:
    """A gene's sites by column, and its row."""
    evidence, alone = study.alone(gene)
    values = lists.posteriors[index] if lists and lists.posteriors else evidence.values
    selected = lists.selected[index] if lists else alone.selected
    sites = {
        "gene": [evidence.gene] * len(values),
        "model": [evidence.model or ""] * len(values),
        "site": evidence.sites,
        "source_site": evidence.source_sites,
        VALUE_COLUMN[evidence.kind]: values,
        "q_value": lists.q_values[index] if lists else alone.q_values,
        "selected": selected,
        "local_fdr": local_fdr(values) if evidence.kind == "posterior" else None,
        "per_gene_posterior": evidence.values,
        "per_gene_q_value": alone.q_values,
    }
    # A method's notes are about the gene's own list, which a study-wide one replaces.
    notes = dict.fromkeys((*evidence.notes, *(() if lists else alone.notes)))
    row = _facts(evidence) | {"n_selected": int(selected.sum()), "notes": " ".join(notes) or None}
    if lists:
        row |= {
            "posterior" if lists.posteriors else "p_value": float(lists.gene_values[index]),
            "q_value": float(lists.gene_q_values[index]),
            "selected": bool(lists.gene_selected[index]),
        }
    return sites, row


def _facts(evidence: SiteEvidence) -> dict[str, Any]:
    facts = {
        "gene": evidence.gene,
        "status": "ok",
        "model": evidence.model,
        "evidence": evidence.posterior_type or evidence.kind,
        "n_sites": len(evidence.values),
        "complete": evidence.complete,
        "lnL": evidence.lnL,
    }
    if test := evidence.lrt:
        facts |= {
            "null_model": test.null_model,
            "null_lnL": test.null_lnL,
            "lrt_statistic": test.statistic,
            "lrt_p_value": test.p_value,
        }
    return facts
