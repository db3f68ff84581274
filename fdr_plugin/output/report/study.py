"""The report of a scan: every gene, and as many of the strongest sites as a page can hold."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from ... import registry
from ...core.arrays import Bools, Floats
from ...evidence.decision import Decision
from ...evidence.sites import VALUE_COLUMN, SiteEvidence
from ...options import Kind
from ...selection.method import DEFAULT_METHOD
from ...selection.site_list import SiteList
from ..figures.scale import Scale, scale_of
from ..scan_folder import ScanFolder
from .page import render_page, telling_columns
from .study_methods import study_paragraph

MOST_SITES = 50_000
_HIGHEST_LEVEL = 0.5
_IN_THE_TABLE = (
    "gene",
    "status",
    "n_selected",
    "n_sites",
    "posterior",
    "p_value",
    "q_value",
    "selected",
    "reason",
)


def render_scan_report(scan: ScanFolder, most_sites: int = MOST_SITES) -> str:
    q_values = _all_q_values(scan)
    is_whole = len(q_values) <= most_sites
    highest = _HIGHEST_LEVEL
    if not is_whole:
        first_left_out = float(np.partition(q_values, most_sites)[most_sites])
        highest = min(np.floor(first_left_out * 1000 - 1e-3) / 1000, highest)
    highest = max(float(highest), scan.alpha)
    kept = is_whole | (q_values <= highest * (1 + 1e-9))
    by_gene = np.split(kept, np.cumsum([size or 0 for size in scan.genes["n_sites"]])[:-1])
    genes = telling_columns(scan.genes) | {"n_selected": scan.genes["n_selected"]}
    trimmed = f"This page holds the sites with q ≤ {highest:g}; sites.tsv has them all."
    return render_page(
        subject=f"{len(by_gene):,} genes",
        lead=" ".join([scan.claim, *scan.notes, *[trimmed] * (not is_whole)]),
        methods=study_paragraph(scan),
        data={
            "alpha": scan.alpha,
            "most_alpha": highest,
            "is_scan": True,
            "genes": {name: genes[name] for name in _IN_THE_TABLE if name in genes},
            "gene_facts": {name: genes[name] for name in genes if name not in _IN_THE_TABLE},
            "fits": [_gene_record(scan, row, each) for row, each in enumerate(by_gene)],
        },
        provenance={"inputs": [{"name": scan.provenance.get("input")}], **scan.provenance},
    )


def _all_q_values(scan: ScanFolder) -> Floats:
    """Reading this one column first saves parsing the genes that have nothing to show."""
    with warnings.catch_warnings(action="ignore"):  # NumPy warns of a table without rows.
        return np.loadtxt(
            scan.folder / "sites.tsv",
            delimiter="\t",
            quotechar='"',
            comments=None,
            skiprows=1,
            usecols=scan.site_columns.index("q_value"),
            ndmin=1,
            encoding="utf-8",
        )


def _gene_record(scan: ScanFolder, row: int, kept: Bools) -> dict[str, Any] | None:
    if not (kept.any() or scan.genes["n_selected"][row]):
        return None
    whole = scan.sites(scan.genes["gene"][row])
    shown = np.flatnonzero(kept | whole["selected"]).tolist()
    sites = {name: [cells[at] for at in shown] for name, cells in whole.items()}
    method = scan.provenance.get("options", {}).get("method")
    return {
        "follows_q": method != "threshold",
        "scale": _scale(
            sites, method, scan.alpha, max(filter(None, whole["site"]), default=len(kept))
        ),
        "sites": telling_columns(sites),
    }


def _scale(sites: Mapping[str, list[Any]], method: str | None, alpha: float, length: int) -> Scale:
    is_posterior = sites.get("posterior", [None])[0] is not None
    kind: Kind = "posterior" if is_posterior else "pvalue"
    values = np.array(sites[VALUE_COLUMN[kind]], dtype=np.float64)
    selected = np.array(sites["selected"], dtype=np.bool_)
    evidence = SiteEvidence(
        gene="",
        kind=kind,
        values=values,
        source_sites=np.array(sites["source_site"]),
        sites=None if None in sites["site"] else np.array(sites["site"]),
        n_tests=length,
    )
    weakest = (min if is_posterior else max)(values[selected].tolist(), default=None)
    rule = registry.method_named(method or DEFAULT_METHOD[kind])
    return scale_of(SiteList(evidence, rule, alpha, Decision(selected=selected, threshold=weakest)))
