"""Puts the data, the style and the scripts into one page."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

from jinja2 import Environment

from ...io.json import dumps
from .alignment import REACH
from .citations import cited_in
from .headers import HEADERS
from .options import options_in_force

_FIRST_COLUMNS = (
    *("site", "source_site", "residue", "amino_acid"),
    *("posterior", "p_value", "q_value", "selected", "local_fdr"),
    *("mean_omega", "synonymous_rate", "nonsynonymous_rate"),
)
# Each uses only those before it while it loads.
_SCRIPTS = (
    *("elements", "words", "lists", "address"),
    *("export", "filter", "table", "tables"),
    *("panel", "screening", "plots", "tree", "branches", "parsimony", "site", "fit", "report"),
)


def render_page(
    *,
    subject: str,
    lead: str,
    methods: str,
    data: Mapping[str, Any],
    provenance: Mapping[str, Any],
    model_tables: Sequence[tuple[str, list[list[str]]]] = (),
) -> str:
    """`data` has the levels, the columns of the table of `genes`, and one of `fits` a row."""
    folder = files(__package__)
    scripts = ((folder / "scripts" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    engine = Environment(autoescape=True, trim_blocks=True)
    return engine.from_string((folder / "page.html").read_text("utf-8")).render(
        subject=subject,
        lead=lead,
        alpha=data["alpha"],
        is_study=data["is_study"],
        methods=methods,
        references=cited_in(methods),
        provenance=provenance,
        model_tables=model_tables,
        options=options_in_force(provenance.get("options", {})),
        # Inside a script element, only "<" can end the JSON early.
        data=dumps({**data, "headers": HEADERS, "reach": REACH}).replace("<", "\\u003c"),
        style=(folder / "style.css").read_text("utf-8"),
        script="\n".join(scripts),
    )


def telling_columns(table: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """Without those that are empty or repeat `site`, and with the main ones first."""
    repeats = table.get("site") == table.get("source_site")
    return {
        name: table[name]
        for name in dict.fromkeys((*_FIRST_COLUMNS, *table))
        if any(cell is not None for cell in table.get(name, ()))
        and not (repeats and name == "source_site")
    }
