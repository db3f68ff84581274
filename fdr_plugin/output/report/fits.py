"""The report of `select` and `fit`: every site of each fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...selection.family import family_size
from ...selection.site_list import SiteList, SiteLists
from ..branch_map import branch_map, is_branch_site
from ..branches import branch_table
from ..figures.scale import scale_of
from ..gene_view import gene_view
from ..json import provenance
from ..model_table import model_tables
from ..summary import facts
from ..text import printable
from .alignment import MOST_BYTES, NO_ROOM, Budget
from .citations import cited_in
from .methods import methods_paragraph
from .page import render_page, telling_columns

_NOT_THEIR_UNION = "The level holds for each list alone, not for their union."
_NO_ALIGNMENT = "The input came without its alignment; --alignment adds it to this view."
_TRUE_AT_ANY_LEVEL = ("Read", "Assumes", "Masked", "0.95 rule")
_LEVELS = (np.arange(1, 501) / 1000).tolist()


def render_report(results: SiteLists) -> str:
    fits = [_fit_record(selection, Budget(MOST_BYTES // len(results))) for selection in results]
    genes: dict[str, list[Any]] = {
        "gene": [printable(selection.evidence.gene) for selection in results],
        "model": [selection.evidence.model for selection in results],
        "n_sites": [len(selection.selected) for selection in results],
        "n_selected": [int(selection.selected.sum()) for selection in results],
        "lrt_p_value": [s.evidence.lrt.p_value if s.evidence.lrt else None for s in results],
    }
    if not any(genes["model"]):
        del genes["model"]
    return render_page(
        subject=genes["gene"][0] if len(set(genes["gene"])) == 1 else f"{len(fits)} fits",
        lead=_NOT_THEIR_UNION if len(fits) > 1 else "",
        data={
            "is_study": False,
            "alpha": results.options.alpha,
            "most_alpha": 1,
            "genes": genes,
            "gene_facts": [],
            "fits": fits,
        },
        methods=fits[0]["methods"],
        provenance=provenance(results),
        model_tables=model_tables(results),
    )


def _fit_record(selection: SiteList, budget: Budget) -> dict[str, Any]:
    evidence, scale = selection.evidence, scale_of(selection)
    paragraph, size = methods_paragraph(selection), family_size(evidence)
    view = gene_view(evidence, selection.options)
    branches = branch_table((evidence.gene, branch) for branch in selection.branches)
    strongest_first = scale.positions[np.argsort(-scale.heights, kind="stable")].tolist()
    return {
        "facts": [(label, text) for label, text in facts(selection) if label != "Caution"],
        "lasting_facts": [*_TRUE_AT_ANY_LEVEL, *evidence.details.get("summary", {})],
        "notes": [*filter(None, [evidence.caution]), *evidence.notes],
        "notes_at_alpha": selection.decision.notes,
        "model_fit": _model_fit(selection),
        "methods": paragraph,
        "references": cited_in(paragraph),
        "follows_q": _follows_q(selection),
        "cuts": _cuts(selection),
        "n_nulls": size and size * selection.decision.details.get("pi0", 1.0),
        "scale": scale,
        "sites": telling_columns(selection.table()) or {"selected": []},
        "alignment": view and budget.excerpt(view, strongest_first),
        "branches": branches,
        "branch_map": branch_map(view, evidence.model, branches),
        "why_no_alignment": NO_ROOM if view else _NO_ALIGNMENT,
    }


def _follows_q(selection: SiteList) -> bool:
    """Whether the stored q-values give this method's list at any level."""
    q_values = selection.q_values
    if q_values is None or selection.method.name == "threshold":
        return False
    return bool(np.array_equal(q_values <= selection.alpha, selection.selected))


def _cuts(selection: SiteList) -> list[tuple[float, float]] | None:
    """The cut by level, for a method whose cut is not the value of its weakest site."""
    threshold_at = selection.decision.threshold_at
    if threshold_at is not None:
        return [(level, threshold_at(level)) for level in _LEVELS]
    is_a_sites_value = selection.threshold in (None, *selection.evidence.values.tolist())
    return None if is_a_sites_value else []


def _model_fit(selection: SiteList) -> list[tuple[str, object]]:
    evidence = selection.evidence
    fit, test = evidence.fit_facts, evidence.lrt
    rows = {
        "Model": evidence.model,
        "Program": evidence.program,
        "lnL": None if evidence.lnL is None else f"{evidence.lnL:.3f}",
        "Null": test and f"{test.null_model}, lnL {test.null_lnL:.3f}, p = {test.p_value:.3g}",
        "κ": fit.get("kappa"),
        "Codon frequencies": fit.get("codon_freq"),
        **_classes(fit, evidence.model),
    }
    return [(label, value) for label, value in rows.items() if value is not None]


def _classes(fit: Mapping[str, Any], model: str | None) -> dict[str, object]:
    omegas, shares = fit.get("omegas"), {"Class shares": fit.get("shares", fit.get("proportions"))}
    if isinstance(omegas, list) and len(omegas) == 1:
        return {"ω of the whole gene": omegas}
    if not is_branch_site(model):
        return shares | {"Class ω": omegas}
    # A codeml run's `omegas` are the foreground's, and those of `fit` are the background's.
    if "foreground_omegas" in fit:
        return shares | {"Background ω": omegas, "Foreground ω": fit["foreground_omegas"]}
    return shares | {"Background ω": fit.get("background_omegas"), "Foreground ω": omegas}
