"""Q-values for molecular viewers: ChimeraX and PyMOL by residue, Jalview by column."""

from typing import NamedTuple
from urllib.parse import quote

from ..errors import InputError
from ..residues.labels import reference_of
from ..selection.site_list import SiteList, SiteLists


class _Residue(NamedTuple):
    number: int
    amino_acid: str
    q_value: float
    selected: bool


def render_chimerax(results: SiteLists) -> str:
    selection = _only(results, "chimerax")
    residues = _residues(selection, "chimerax")
    lines = [
        *_heading(selection),
        *_numbering(selection, residues),
        "# After opening the structure and this file: color byattribute fdr_q_value",
    ]
    attributes = {
        "fdr_q_value": [repr(residue.q_value) for residue in residues],
        "fdr_selected": [str(residue.selected).lower() for residue in residues],
    }
    for name, values in attributes.items():
        lines += [f"attribute: {name}", "match mode: any", "recipient: residues"]
        lines += [f"\t:{r.number}\t{value}" for r, value in zip(residues, values, strict=True)]
    return _joined(lines)


def render_pymol(results: SiteLists) -> str:
    selection = _only(results, "pymol")
    residues = _residues(selection, "pymol")
    letters = {str(residue.number): residue.amino_acid for residue in residues}
    return _joined(
        [
            *_heading(selection),
            *_numbering(selection, residues),
            "# B-factors become q-values, or -1 where there is none.",
            "# To paint one chain or object only, narrow the next line.",
            "select fdr_protein, polymer.protein",
            "alter fdr_protein, b=-1",
            *(f"alter fdr_protein and resi {r.number}, b={r.q_value!r}" for r in residues),
            "select fdr_selected, none",
            *(
                f"select fdr_selected, fdr_selected or (fdr_protein and resi {r.number})"
                for r in residues
                if r.selected
            ),
            "color grey50, fdr_protein",
            "spectrum b, blue_white, fdr_protein and b > -0.5, minimum=0, maximum=0.5",
            "color orange, fdr_selected",
            "show spheres, fdr_selected",
            "deselect",
            f"stored.fdr_letters = {letters!r}",
            "stored.fdr_same = []",
            "iterate fdr_protein and name CA and b > -0.5, "
            "stored.fdr_same.append(stored.fdr_letters.get(resi) == oneletter)",
            'print("%d of %d residues match the reference" '
            "% (sum(stored.fdr_same), len(stored.fdr_same)))",
        ]
    )


def render_jalview(results: SiteLists, *, width: int) -> str:
    """Each site takes `width` columns: 1 in the translated alignment, 3 in the DNA."""
    selection = _only(results, "jalview")
    evidence, table = selection.evidence, selection.table()
    if evidence.sites is None:
        raise InputError(
            f"{evidence.label}: --format jalview needs alignment columns, and it is not known "
            "which columns these sites are; give the codeml run itself, with --alignment"
        )
    target = "the translated alignment" if width == 1 else "the DNA alignment"

    def row(graph: str, label: str, cells: list[str]) -> str:
        placed = dict(zip(table["site"], cells, strict=True))
        columns = (placed.get(site, "") for site in range(1, max(placed, default=1) + 1))
        values = "".join(f"{cell}|" * width for cell in columns)
        return f"{graph}\t{label}\tfdr-plugin, for {target}\t{values}"

    # A value's second field is the text under its bar, and its third is the tooltip.
    q_values = [f"{q:.6g},,q = {q:.3g}" for q in table["q_value"]]
    return _joined(
        [
            "JALVIEW_ANNOTATION",
            *_heading(selection),
            f"# Load this onto {target}.",
            row("BAR_GRAPH", "q-value", q_values),
            row(
                "NO_GRAPH", "Selected", ["*" if selected else "" for selected in table["selected"]]
            ),
            "COLOUR\tq-value\t0072B2",
            f"GRAPHLINE\tq-value\t{selection.alpha:g}\talpha\tD55E00",
        ]
    )


def _only(results: SiteLists, format: str) -> SiteList:
    if len(results) != 1:
        raise InputError(
            f"--format {format} shows one fit of one gene, and there are {len(results)}; "
            "give one gene, and choose the fit with --model"
        )
    if results[0].q_values is None:
        raise InputError(f"--format {format} needs q-values, and {results[0].method.name} has none")
    return results[0]


def _residues(selection: SiteList, format: str) -> list[_Residue]:
    evidence, table = selection.evidence, selection.table()
    if reference_of(evidence) is None:
        raise InputError(
            f"{evidence.label}: --format {format} needs residue numbers, which alignment columns "
            "are not; name the structure's sequence with --reference"
        )
    rows = zip(*(table[n] for n in ("residue", "amino_acid", "q_value", "selected")), strict=True)
    # In a structure, numbers below 1 belong to an expression tag, not to a cleaved peptide.
    residues = sorted(_Residue(*row) for row in rows if (row[0] or 0) > 0)
    if not residues:
        raise InputError(
            f"{evidence.label}: no site has a residue number above 0; "
            "check --reference and --offset"
        )
    return residues


def _heading(selection: SiteList) -> list[str]:
    evidence = selection.evidence
    fit = ", ".join(filter(None, (evidence.gene, evidence.model, selection.method.name)))
    return [f"# Positive selection in {_inert(fit)} at alpha {selection.alpha:g}"]


def _numbering(selection: SiteList, residues: list[_Residue]) -> list[str]:
    lines = [f"# Residues are numbered by {_inert(str(reference_of(selection.evidence)))}."]
    if lost := selection.selected.sum() - sum(residue.selected for residue in residues):
        lines.append(f"# Selected sites left out, at a gap or before residue 1: {lost}")
    return lines


def _inert(name: str) -> str:
    """PyMOL runs what follows a semicolon even in a comment, and a line break ends any comment."""
    return quote(name, safe=" ,|:/+=", errors="backslashreplace")


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
