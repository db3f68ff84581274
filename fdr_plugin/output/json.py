"""Results as the JSON that record.py declares."""

import hashlib
import sys
from dataclasses import fields
from typing import Any, cast

import numpy as np

from ..core.version import __version__
from ..io.json import dumps
from ..io.source import Source, as_text
from ..options import Options
from ..selection.estimates import compare
from ..selection.site_list import SiteList, SiteLists
from .record import AS_IN_EVIDENCE, SCHEMA, Details, Document, Provenance, Result, Site


def render_json(results: SiteLists) -> str:
    return dumps(Document(SCHEMA, provenance(results), list(map(_record, results))), indented=True)


def provenance(results: SiteLists) -> Provenance:
    """What it takes to repeat the run. With no date in it, the same run gives the same bytes."""
    return {
        "program": "fdr-plugin",
        "version": __version__,
        "python": sys.version.split()[0],
        "numpy": np.__version__,
        "inputs": [{"name": each.name, "sha256": _digest(each)} for each in results.sources],
        "options": options_record(results.options),
    }


def options_record(options: Options) -> dict[str, Any]:
    record = {each.name: getattr(options, each.name) for each in fields(options)}
    del record["jobs"]  # It changes no result.
    for name in ("alignment", "tree", "names"):
        if record[name] is not None:
            record[name] = as_text(Source.of(record[name]).name)
    return record


def _record(selection: SiteList) -> Result:
    evidence, table = selection.evidence, selection.table()
    rows = zip(*table.values(), strict=True)
    return Result(
        **{name: getattr(evidence, name) for name in AS_IN_EVIDENCE},
        **vars(selection.estimates),
        evidence=evidence.kind,
        method=selection.method.name,
        alpha=selection.alpha,
        settings=selection.settings,
        threshold=selection.threshold,
        n_sites=len(evidence.values),
        n_selected=int(selection.selected.sum()),
        columns_known=evidence.sites is not None,
        notes=selection.notes,
        source_notes=evidence.notes,
        source_columns=list(selection.source_columns),
        comparison=compare(evidence, selection.alpha),
        method_details=dict(selection.decision.details),
        details=cast(Details, evidence.details),
        branches=selection.branches,
        branch_posteriors=evidence.branch_posteriors,
        sites=cast(list[Site], [dict(zip(table, row, strict=False)) for row in rows]),
    )


def _digest(source: Source) -> str | None:
    return hashlib.sha256(source.data).hexdigest() if source.data else None
