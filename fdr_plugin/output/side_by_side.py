"""Several methods' results on one gene, as text, TSV, JSON and HTML."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..evidence.sites import VALUE_COLUMN
from ..io.json import dumps
from ..selection.site_list import SiteList, SiteLists
from .json import provenance
from .summary import selected_text
from .text import aligned, html_table, joined
from .tsv import header_of, rows_of

NO_JOINT_FDR = (
    "Each list holds its level alone. A union or an overlap of lists has no FDR of its own."
)
_MOST_SITES_NAMED = 12


@dataclass(frozen=True, eq=False)
class SideBySide:
    results: SiteLists
    methods: Mapping[str, SiteList]
    table: Mapping[str, list[Any]]
    reference: str | None
    notes: tuple[str, ...]

    @property
    def listed_rows(self) -> list[int]:
        """Those that any method selects."""
        calls = zip(*(self.table[f"{name}_selected"] for name in self.methods), strict=True)
        return [row for row, each in enumerate(calls) if any(each)]

    def residue(self, row: int) -> str:
        """As in K45."""
        number = self.table["residue"][row]
        return "gap" if number is None else f"{self.table['amino_acid'][row]}{number}"


def render_text(view: SideBySide) -> str:
    methods = [["method", "rule", "input", "selected"]]
    methods += [
        [
            name,
            f"{each.method.name} at {each.alpha:g}",
            each.evidence.source,
            selected_text(each, _MOST_SITES_NAMED),
        ]
        for name, each in view.methods.items()
    ]
    lines = [f"Comparison of {len(view.methods)} results on {view.results[0].evidence.gene}"]
    for name, each in view.methods.items():
        if each.evidence.caution:
            lines.append(f"  Caution for {name}: {each.evidence.caution}")
    lines += ["", *aligned(methods, "<"), ""]
    if view.listed_rows:
        lines += [*aligned(_listed(view), ">"), ""]
        residues = f" Residues are those of {view.reference}." if view.reference else ""
        lines.append(f"  * marks a selected site; --format tsv gives every site.{residues}")
    return joined([*lines, f"  {NO_JOINT_FDR}"])


def render_html(view: SideBySide) -> str:
    return f"{html_table(_listed(view))}<p>* marks a selected site. {NO_JOINT_FDR}</p>"


def render_tsv(view: SideBySide) -> str:
    return (header_of(view.table) + rows_of(view.table.values())).decode()


def render_json(view: SideBySide) -> str:
    rows = zip(*view.table.values(), strict=True)
    document = {
        "comparison": 1,
        "provenance": provenance(view.results),
        "reference": view.reference,
        "notes": view.notes,
        "methods": [_method_record(name, each) for name, each in view.methods.items()],
        "sites": [dict(zip(view.table, row, strict=True)) for row in rows],
    }
    return dumps(document, indented=True)


RENDERERS: dict[str, Callable[[SideBySide], str]] = {
    "text": render_text,
    "tsv": render_tsv,
    "json": render_json,
}


def _method_record(name: str, selection: SiteList) -> dict[str, Any]:
    evidence = selection.evidence
    facts = ("gene", "model", "posterior_type", "source", "program", "assumes", "lrt")
    return {
        "label": name,
        "evidence": evidence.kind,
        **{fact: getattr(evidence, fact) for fact in facts},
        "method": selection.method.name,
        "alpha": selection.alpha,
        "exactness": selection.estimates.exactness,
        "selected_sites": selection.selected_sites,
    }


def _listed(view: SideBySide) -> list[list[str]]:
    """Two lines of headings, and the sites that any method selects."""
    rows, table = view.listed_rows, view.table
    columns = [["", "site", *(str(table["site"][row]) for row in rows)]]
    if view.reference:
        columns.append(["", "residue", *map(view.residue, rows)])
    for name, selection in view.methods.items():
        value = VALUE_COLUMN[selection.evidence.kind]
        style = ".3f" if selection.evidence.kind == "posterior" else ".2g"
        values, q_values, calls = (table[f"{name}_{c}"] for c in (value, "q_value", "selected"))
        columns.append([name, value, *(_number(values[row], style) for row in rows)])
        marked = (_number(q_values[row], ".2g") + ("*" if calls[row] else " ") for row in rows)
        columns.append(["", "q_value ", *marked])
    return list(map(list, zip(*columns, strict=True)))


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
