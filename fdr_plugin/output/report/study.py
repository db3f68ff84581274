"""The report of a scan: every gene, and as many of the strongest sites as a page can hold."""

import warnings
from collections import defaultdict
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
from ..branch_map import branch_map
from ..figures.scale import Scale, scale_of
from ..gene_view import GeneView
from ..scan_folder import ScanFolder
from .alignment import NO_ROOM, Budget
from .page import render_page, telling_columns
from .study_methods import study_paragraph

MOST_SITES, MOST_BRANCHES = 50_000, 5_000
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
    ends = np.cumsum([size or 0 for size in scan.genes["n_sites"]])[:-1]
    by_gene = np.split(kept, ends)
    fits: list[dict[str, Any] | None] = [None] * len(by_gene)
    budget, branches = Budget(), _strongest_branches(scan.branches())
    branches_of = _by_gene(branches)
    # The genes with the strongest sites get the room for alignments.
    for row in np.argsort([each.min(initial=2) for each in np.split(q_values, ends)]).tolist():
        gene = scan.genes["gene"][row]
        own = branches_of.get(gene, {})
        if by_gene[row].any() or scan.genes["n_selected"][row] or any(own.get("selected", ())):
            view = view_of(gene)
            fits[row] = _gene_record(scan, gene, by_gene[row], view, budget) | {
                "branch_map": branch_map(view, scan.genes["model"][row], own)
            }
    genes = telling_columns(scan.genes) | {"n_selected": scan.genes["n_selected"]}
    trimmed = f"This page holds the sites with q ≤ {highest:g}; sites.tsv has them all."
    return render_page(
        subject=f"{len(by_gene):,} genes",
        lead=" ".join([scan.claim, *scan.cautions, *scan.notes, *([] if is_whole else [trimmed])]),
        methods=study_paragraph(scan),
        data={
            "is_study": True,
            "alpha": scan.alpha,
            "most_alpha": highest,
            "genes": {name: genes[name] for name in (*_IN_THE_TABLE, *genes) if name in genes},
            "gene_facts": [name for name in genes if name not in _IN_THE_TABLE],
            "fits": fits,
            "branches": branches,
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


def _strongest_branches(table: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """All selected pairs of gene and branch, and the next strongest."""
    if not table:
        return {}
    ranked = np.argsort(table["q_value"], kind="stable")[:MOST_BRANCHES]
    return _rows(table, np.union1d(ranked, np.flatnonzero(table["selected"])).tolist())


def _by_gene(table: Mapping[str, list[Any]]) -> dict[str, dict[str, list[Any]]]:
    rows = defaultdict(list)
    for row, gene in enumerate(table.get("gene", ())):
        rows[gene].append(row)
    return {gene: _rows(table, own) for gene, own in rows.items()}


def _rows(table: Mapping[str, list[Any]], rows: Sequence[int]) -> dict[str, list[Any]]:
    return {name: [cells[row] for row in rows] for name, cells in table.items()}


def _gene_record(
    scan: ScanFolder, gene: str, kept: Bools, view: GeneView | None, budget: Budget
) -> dict[str, Any]:
    whole = scan.sites(gene)
    # A gene that is here for a branch alone still gets its strongest site.
    shown = np.flatnonzero(kept | whole["selected"]).tolist() or [int(np.argmin(whole["q_value"]))]
    sites = _rows(whole, shown)
    # Lists follow from the q-values, so those alone need every digit.
    sites |= {name: _rounded(cells) for name, cells in sites.items() if name != "q_value"}
    ranked = [sites["site"][at] for at in np.argsort(sites["q_value"], kind="stable")]
    if not kept.all():
        ranked = ranked[: max(sum(sites["selected"]), 1)]
    method = scan.provenance.get("options", {}).get("method")
    evidence = replace(
        _evidence(sites),
        n_tests=max(filter(None, whole["site"]), default=len(kept)),
        masked=tuple(scan.masked.get(gene, ())),
        breakpoints=view.breakpoints if view else (),
    )
    return {
        "follows_q": method != "threshold",
        "scale": _scale(evidence, np.array(sites["selected"], np.bool_), method, scan.alpha),
        "sites": telling_columns(sites),
        "alignment": view and budget.excerpt(view, ranked),
        "why_no_alignment": NO_ROOM if view else _NOT_KEPT,
    }


def _rounded(cells: Sequence[Any]) -> list[Any]:
    return [float(f"{cell:.7g}") if isinstance(cell, float) else cell for cell in cells]


def _evidence(sites: Mapping[str, list[Any]]) -> SiteEvidence:
    kind: Kind = "pvalue" if sites.get("posterior", [None])[0] is None else "posterior"
    return SiteEvidence(
        gene="",
        kind=kind,
        values=np.array(sites[VALUE_COLUMN[kind]], dtype=np.float64),
        source_sites=np.array(sites["source_site"]),
        sites=None if None in sites["site"] else np.array(sites["site"]),
    )


def _scale(evidence: SiteEvidence, selected: Bools, method: str | None, alpha: float) -> Scale:
    listed = evidence.values[selected].tolist()
    weakest = (min if evidence.kind == "posterior" else max)(listed, default=None)
    rule = registry.method_named(method or DEFAULT_METHOD[evidence.kind])
    decision = Decision(selected=selected, threshold=weakest)
    # One gene's sites do not show where the study's cut lies.
    return replace(scale_of(SiteList(evidence, rule, alpha, decision)), cut_label="Weakest listed")
