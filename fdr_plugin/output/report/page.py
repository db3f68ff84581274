"""Puts the data, the style and the script into one page."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np
from jinja2 import Environment

from ...io.json import dumps
from ...selection.site_list import SiteList, SiteLists
from ..figures.scale import scale_of
from ..json import provenance
from ..summary import facts
from ..text import printable
from .citations import cited_in
from .methods import methods_paragraph

_FIRST_COLUMNS = ("site", "source_site", "residue", "amino_acid")
_SCRIPTS = ("table.js", "plots.js", "report.js")


def render_report(results: SiteLists) -> str:
    fits = [_fit_record(selection) for selection in results]
    genes = {
        "gene": [fit["gene"] for fit in fits],
        "model": [fit["model"] for fit in fits],
        "n_sites": [len(selection.selected) for selection in results],
        "n_selected": [int(selection.selected.sum()) for selection in results],
        "gene_test_p": [s.evidence.lrt.p_value if s.evidence.lrt else None for s in results],
    }
    return render_page(
        subject=fits[0]["gene"] if len(set(genes["gene"])) == 1 else f"{len(fits)} fits",
        lead="The level holds for each list alone, not for their union." * (len(fits) > 1),
        data={"alpha": results.options.alpha, "genes": genes, "fits": fits},
        methods=fits[0]["methods"],
        provenance=provenance(results),
    )


def render_page(
    *, subject: str, lead: str, methods: str, data: Mapping[str, Any], provenance: Mapping[str, Any]
) -> str:
    """`data` has `alpha`, the columns of the table of `genes`, and a record of `fits` a row."""
    folder = files(__package__)
    engine = Environment(autoescape=True, trim_blocks=True)
    return engine.from_string((folder / "page.html").read_text("utf-8")).render(
        subject=subject,
        lead=lead,
        methods=methods,
        references=cited_in(methods),
        provenance=provenance,
        # Inside a script element, only "<" can end the JSON early.
        data=dumps(data).replace("<", "\\u003c"),
        style=(folder / "style.css").read_text("utf-8"),
        script="\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS),
    )


def _fit_record(selection: SiteList) -> dict[str, Any]:
    evidence = selection.evidence
    paragraph = methods_paragraph(selection)
    return {
        "gene": printable(evidence.gene),
        "model": evidence.model,
        "facts": [*facts(selection), *(("Note", note) for note in selection.notes)],
        "model_fit": _model_fit(selection),
        "methods": paragraph,
        "references": cited_in(paragraph),
        "follows_q": _follows_q(selection),
        "scale": scale_of(selection),
        "sites": {"selected": []}
        if not len(evidence.values)
        else telling_columns(selection.table()),
    }


def telling_columns(table: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """Without those that are empty or repeat `site`, and with a site's names first."""
    repeats = table.get("site") == table.get("source_site")
    return {
        name: table[name]
        for name in dict.fromkeys((*_FIRST_COLUMNS, *table))
        if any(cell is not None for cell in table.get(name, ()))
        and not (repeats and name == "source_site")
    }


def _follows_q(selection: SiteList) -> bool:
    """Whether the stored q-values give this method's list at any level."""
    q_values = selection.q_values
    if q_values is None or selection.method.name == "threshold":
        return False
    return bool(np.array_equal(q_values <= selection.alpha, selection.selected))


def _model_fit(selection: SiteList) -> list[tuple[str, object]]:
    evidence = selection.evidence
    fit, test = evidence.fit_facts, evidence.lrt
    foreground = fit.get("foreground_omegas")
    rows = {
        "Model": evidence.model,
        "Program": evidence.program,
        "lnL": None if evidence.lnL is None else f"{evidence.lnL:.3f}",
        "Null": test and f"{test.null_model}, lnL {test.null_lnL:.3f}",
        "κ": fit.get("kappa"),
        "Codon frequencies": fit.get("codon_freq"),
        "Class shares": fit.get("shares", fit.get("proportions")),
        "Class ω": fit.get("omegas"),
        "Foreground ω": None if foreground == fit.get("omegas") else foreground,
    }
    return [(label, value) for label, value in rows.items() if value is not None]
