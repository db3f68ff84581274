"""Checks an alignment against evidence whose source does not print its own sequences."""

import numpy as np

from ..core.arrays import Ints
from ..core.evidence import SiteEvidence
from ..errors import InputError
from ..selection.family import numbered_sites
from .protein import STOP, UNKNOWN, Protein

_STRONG_POSTERIOR, _STRONG_P_VALUE = 0.95, 0.001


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
