"""The study-wide step: from stored genes to a scan's three files."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import __version__
from ..core.options import Options
from ..io.file_names import as_text
from ..io.files import write_atomically
from ..io.source import Source
from ..output.cells import header_of, rows_of
from ..output.json import dumps, options_record
from .layout import GENES, SITES, SUMMARY
from .record import Gene
from .result import SCHEMA
from .store import Store
from .study import Study
from .tables import Written, gene_table, write_sites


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
    written = _replace_sites(out, study, rule)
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
        "notes": [*notes, *study.notes(rule)],
        "genes": table,
        "site_columns": written.site_columns,
        "blocks": written.blocks,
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


def _replace_sites(out: Path, study: Study, rule: str) -> Written:
    partial = out / f".{SITES}.partial"
    try:
        with partial.open("wb") as stream:
            written = write_sites(stream, study, study.apply(rule))
            stream.flush()
            os.fsync(stream.fileno())
        # Files of two different scans must never lie side by side.
        for name in (SUMMARY, GENES):
            (out / name).unlink(missing_ok=True)
        partial.replace(out / SITES)
    finally:
        partial.unlink(missing_ok=True)
    return written
