"""The report of a scan: every gene, and as many of the strongest sites as a page can hold."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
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
from ..gene_view import GeneView
from ..scan_folder import ScanFolder
from .alignment import NO_ROOM, Budget, packed
from .page import render_page, telling_columns
from .study_methods import study_paragraph

MOST_SITES = 50_000
_HIGHEST_LEVEL = 0.5
_IN_THE_TABLE = (
    *("gene", "status", "n_selected", "n_sites"),
    *("posterior", "p_value", "q_value", "selected", "reason"),
)
_NOT_KEPT = "The scan did not keep this gene's alignment; the gene's own report can show it."

ViewOf = Callable[[str], GeneView | None]


def render_scan_report(
    scan: ScanFolder, view_of: ViewOf = lambda _: None, most_sites: int = MOST_SITES
) -> str:
    q_values = _all_q_values(scan)
    is_whole = len(q_values) <= most_sites
    highest = 1.0 if is_whole else max(_highest_level(q_values, most_sites), scan.alpha)
    kept = is_whole | (q_values <= highest * (1 + 1e-9))
    by_gene = np.split(kept, np.cumsum([size or 0 for size in scan.genes["n_sites"]])[:-1])
    fits = [_gene_record(scan, row, each) for row, each in enumerate(by_gene)]
    _add_alignments(scan, fits, view_of, round_every_site=is_whole)
    genes = telling_columns(scan.genes) | {"n_selected": scan.genes["n_selected"]}
    trimmed = f"This page holds the sites with q ≤ {highest:g}; sites.tsv has them all."
    return render_page(
        subject=f"{len(by_gene):,} genes",
        lead=" ".join([scan.claim, *scan.notes, *([] if is_whole else [trimmed])]),
        methods=study_paragraph(scan),
        data={
            "is_study": True,
            "alpha": scan.alpha,
            "most_alpha": highest,
            "genes": {name: genes[name] for name in (*_IN_THE_TABLE, *genes) if name in genes},
            "gene_facts": [name for name in genes if name not in _IN_THE_TABLE],
            "fits": fits,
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


def _highest_level(q_values: Floats, most_sites: int) -> float:
    first_left_out = float(np.partition(q_values, most_sites)[most_sites])
    return min(float(np.floor(first_left_out * 1000 - 1e-3)) / 1000, _HIGHEST_LEVEL)


def _gene_record(scan: ScanFolder, row: int, kept: Bools) -> dict[str, Any] | None:
    if not (kept.any() or scan.genes["n_selected"][row]):
        return None
    gene = scan.genes["gene"][row]
    whole = scan.sites(gene)
    shown = np.flatnonzero(kept | whole["selected"]).tolist()
    sites = {name: [cells[at] for at in shown] for name, cells in whole.items()}
    # Lists follow from the q-values, so those alone need every digit.
    sites |= {name: _rounded(cells) for name, cells in sites.items() if name != "q_value"}
    method = scan.provenance.get("options", {}).get("method")
    length = max(filter(None, whole["site"]), default=len(kept))
    return {
        "follows_q": method != "threshold",
        "scale": _scale(sites, method, scan.alpha, length),
        "sites": telling_columns(sites),
        "why_no_alignment": NO_ROOM if gene in scan.views else _NOT_KEPT,
        "masked": [],
    }


def _rounded(cells: Sequence[Any]) -> list[Any]:
    return [float(f"{cell:.7g}") if isinstance(cell, float) else cell for cell in cells]


def _add_alignments(
    scan: ScanFolder,
    fits: Sequence[dict[str, Any] | None],
    view_of: ViewOf,
    *,
    round_every_site: bool,
) -> None:
    """From the gene with the strongest site on, until the page is full."""
    held = [(gene, fit) for gene, fit in zip(scan.genes["gene"], fits, strict=True) if fit]
    budget = Budget()
    for gene, fit in sorted(held, key=lambda pair: min(pair[1]["sites"]["q_value"])):
        view, sites = view_of(gene), fit["sites"]
        if view is None:
            fit["why_no_alignment"] = _NOT_KEPT
            continue
        ranked = [site for _, site in sorted(zip(sites["q_value"], sites["site"], strict=True))]
        most = None if round_every_site else max(sum(sites["selected"]), 1)
        fit["alignment"] = budget.excerpt(packed(view), ranked[:most])
        if fit["alignment"] is None:
            return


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
    decision = Decision(selected=selected, threshold=weakest)
    # One gene's sites do not show where the study's cut lies.
    return replace(scale_of(SiteList(evidence, rule, alpha, decision)), cut_label="Weakest listed")
