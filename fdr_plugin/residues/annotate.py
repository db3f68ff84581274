"""Adds the alignment's columns to evidence, having checked that the two belong together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..codon.genetic_code import GeneticCode
from ..core.arrays import Ints
from ..errors import InputError
from ..evidence.sites import SiteEvidence
from ..options import ResidueOptions
from ..phylo.alignment import Alignment
from ..phylo.alignment_files import load_alignment
from ..phylo.codes import find_code
from ..phylo.reading_frame import check_frame
from ..phylo.triplets import Triplets
from ..selection.family import numbered_sites
from .protein import STOP, UNKNOWN, Protein
from .reference import reference_row

_UNCHECKED = (
    "The input lists only some sites, so it cannot show that they count every column of the "
    "alignment. Compare a few amino acids with the source before you rely on the numbers."
)
_STRONG_POSTERIOR, _STRONG_P_VALUE = 0.95, 0.001


def annotate_all(found: Sequence[SiteEvidence], options: ResidueOptions) -> list[SiteEvidence]:
    gene_in: dict[str, str] = {}
    for evidence in found:
        first = gene_in.setdefault(evidence.source, evidence.gene)
        needs_one = options.alignment is not None and first != evidence.gene
        if needs_one and evidence.reading.code is None:
            raise InputError(
                f"{evidence.source}: holds several genes ({first}, {evidence.gene}), and "
                "--alignment is that of one; give each gene's rows in a file of its own"
            )
    return [annotate(evidence, options) for evidence in found]


def annotate(evidence: SiteEvidence, options: ResidueOptions) -> SiteEvidence:
    """With each site's gaps, amino acids and marks, and its residue if there is a reference."""
    sites = evidence.sites
    if sites is None:
        return _without_columns(evidence, options)
    alignment = evidence.reading.alignment
    is_the_runs = alignment is not None
    if alignment is None and options.alignment is not None:
        alignment = load_alignment(options.alignment)
    if alignment is None:
        return _without_alignment(evidence, options)

    triplets, notes = Triplets.of(alignment.sequences), []
    recorded = evidence.reading.code
    code = recorded or _assumed_code(evidence, options)
    protein = Protein.of(triplets, code)
    if recorded is None:  # A source that records its code has also checked its sequences.
        check_frame(alignment, triplets, code)
        check_agreement(evidence, sites, protein, alignment.source)
        if options.code is None and code.number == 1:
            notes.append("Amino acids follow the standard genetic code; --code gives another.")
        if not (is_the_runs or evidence.complete):
            notes.append(_UNCHECKED)

    columns = protein.describe(sites)
    facts: dict[str, Any] = {"genetic_code": code.number, "n_columns": protein.n_columns}
    if options.reference is not None:
        row = reference_row(alignment, options.reference)
        columns = protein.number(row, sites, options.offset) | columns
        facts |= {"reference": alignment.names[row], "offset": options.offset}
        notes += _unknown_residues(alignment, protein, row)
    return _with(evidence, columns, facts, notes)


def _assumed_code(evidence: SiteEvidence, options: ResidueOptions) -> GeneticCode:
    earlier = evidence.details.get("residues", {}).get("genetic_code")
    return find_code(earlier if options.code is None else options.code)


def _unknown_residues(alignment: Alignment, protein: Protein, row: int) -> list[str]:
    count = int((protein.letters[row] == UNKNOWN).sum())
    note = (
        f"Unknown or incomplete codons in {alignment.names[row]} ({count}) each count as one "
        "residue, X. If they stand for gaps, the later residue numbers are too high."
    )
    return [note] if count else []


def _without_columns(evidence: SiteEvidence, options: ResidueOptions) -> SiteEvidence:
    if options.reference is not None:
        raise InputError(
            f"{evidence.label}: --reference needs alignment columns, and it is not known which "
            "columns these sites are; give the codeml run itself, with --alignment"
        )
    note = "--alignment is not used, as this input cannot show which columns its sites are."
    return replace(evidence, notes=(*evidence.notes, note))


def _without_alignment(evidence: SiteEvidence, options: ResidueOptions) -> SiteEvidence:
    """An earlier result can still be renumbered by its own reference."""
    if options.reference is None:
        return evidence
    earlier = evidence.details.get("residues", {})
    if earlier.get("reference") != options.reference or "residue" not in evidence.columns:
        raise InputError(
            f"{evidence.label}: --reference needs the alignment that was analysed, which was not "
            "found; give it with --alignment"
        )
    shift = options.offset - earlier["offset"]
    numbers = [None if n is None else n + shift for n in evidence.columns["residue"]]
    return _with(evidence, {"residue": numbers}, {"offset": options.offset}, [])


def _with(
    evidence: SiteEvidence, columns: dict[str, list[Any]], facts: dict[str, Any], notes: list[str]
) -> SiteEvidence:
    return replace(
        evidence,
        columns={**evidence.columns, **columns},
        details={**evidence.details, "residues": evidence.details.get("residues", {}) | facts},
        notes=tuple(dict.fromkeys((*evidence.notes, *notes))),
    )


def check_agreement(evidence: SiteEvidence, sites: Ints, protein: Protein, name: str) -> None:
    cause = (
        _other_length(evidence, sites, protein)
        or _other_amino_acid(evidence, sites, protein)
        or _selection_without_change(evidence, sites, protein)
    )
    if cause:
        raise InputError(
            f"{name}: is not the alignment behind {evidence.label}: {cause}. Give the alignment "
            "that was analysed, or select from the original run."
        )


def _other_length(evidence: SiteEvidence, sites: Ints, protein: Protein) -> str | None:
    size, last = protein.n_columns, numbered_sites(evidence)
    if (reach := max(int(sites.max(initial=0)), last or 0, evidence.n_tests or 0)) > size:
        return f"it has {size} codons, and the sites reach {reach}"
    if last is None or last == size:
        return None
    # A program that drops columns renumbers the rest, unless it drops only the last ones.
    flawed = np.asarray((protein.missing | np.isin(protein.letters, (UNKNOWN, STOP))).any(axis=0))
    if protein.missing[:, last:].all() or (flawed[last:].all() and not flawed[:last].any()):
        return None
    return f"it has {size} codons, and the input numbers {last} sites"


def _other_amino_acid(evidence: SiteEvidence, sites: Ints, protein: Protein) -> str | None:
    printed = evidence.columns.get("first_amino_acid", ())
    for site, theirs, ours in zip(sites, printed, protein.letters[0, sites - 1], strict=False):
        if theirs != ours and not {theirs, ours} & set("-X*?"):
            return f"its first sequence has {ours} at column {site}, and the run had {theirs}"
    return None


def _selection_without_change(evidence: SiteEvidence, sites: Ints, protein: Protein) -> str | None:
    values = evidence.values
    strong = (
        values > _STRONG_POSTERIOR if evidence.kind == "posterior" else values < _STRONG_P_VALUE
    )
    if evidence.posterior_type == "neb" or (evidence.complete and strong.mean() > 0.5):
        return None  # A fit that puts most sites in the positive class lifts constant ones too.
    columns = sites[strong] - 1
    codons = protein.triplets.kinds[:, columns]
    constant = (codons == codons[0]).all(axis=0) & ~protein.missing[0, columns]
    if not constant.any():
        return None
    return (
        f"every sequence has the same codon at column {columns[constant][0] + 1}, where the input "
        "has strong evidence of selection"
    )
