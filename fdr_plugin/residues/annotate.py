"""Adds the alignment's columns to evidence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..codon.genetic_code import GeneticCode
from ..core import registry
from ..core.evidence import SiteEvidence
from ..core.options import Options
from ..errors import InputError
from ..phylo.alignment import Alignment
from ..phylo.alignment_files import load_alignment
from ..phylo.codes import find_code
from ..phylo.reading_frame import check_frame
from ..phylo.triplets import Triplets
from .agreement import check_agreement
from .protein import UNKNOWN, Protein
from .reference import reference_row

_UNCHECKED = (
    "The input lists only some sites, so it cannot show that they count every column of the "
    "alignment. Compare a few amino acids with the source before you rely on the numbers."
)


def annotate_all(found: Sequence[SiteEvidence], options: Options) -> list[SiteEvidence]:
    gene_in: dict[str, str] = {}
    for evidence in found:
        first = gene_in.setdefault(evidence.source, evidence.gene)
        needs_one = options.alignment is not None and first != evidence.gene
        if needs_one and _recorded_code(evidence, options) is None:
            raise InputError(
                f"{evidence.source}: holds several genes ({first}, {evidence.gene}), and "
                "--alignment is that of one; give each gene's rows in a file of its own"
            )
    return [annotate(evidence, options) for evidence in found]


def annotate(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    """With each site's gaps, amino acids and marks, and its residue if there is a reference."""
    sites = evidence.sites
    if sites is None:
        return _without_columns(evidence, options)
    alignment = registry.hooks().fdr_alignment(evidence=evidence, options=options)
    is_the_runs = alignment is not None
    if alignment is None and options.alignment is not None:
        alignment = load_alignment(options.alignment)
    if alignment is None:
        return _without_alignment(evidence, options)

    triplets, notes = Triplets.of(alignment.sequences), []
    recorded = _recorded_code(evidence, options)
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


def _recorded_code(evidence: SiteEvidence, options: Options) -> GeneticCode | None:
    code: GeneticCode | None = registry.hooks().fdr_genetic_code(evidence=evidence, options=options)
    return code


def _assumed_code(evidence: SiteEvidence, options: Options) -> GeneticCode:
    earlier = evidence.details.get("residues", {}).get("genetic_code")
    return find_code(earlier if options.code is None else options.code)


def _unknown_residues(alignment: Alignment, protein: Protein, row: int) -> list[str]:
    count = int((protein.letters[row] == UNKNOWN).sum())
    note = (
        f"Unknown or incomplete codons in {alignment.names[row]} ({count}) each count as one "
        "residue, X. If they stand for gaps, the later residue numbers are too high."
    )
    return [note] if count else []


def _without_columns(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    if options.reference is not None:
        raise InputError(
            f"{evidence.label}: --reference needs alignment columns, and it is not known which "
            "columns these sites are; give the codeml run itself, with --alignment"
        )
    note = "--alignment is not used, as this input cannot show which columns its sites are."
    return replace(evidence, notes=(*evidence.notes, note))


def _without_alignment(evidence: SiteEvidence, options: Options) -> SiteEvidence:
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
