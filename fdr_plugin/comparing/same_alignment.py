"""Finds the alignment that results share, and refuses those on another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..codon.genetic_code import IUPAC, GeneticCode
from ..core.arrays import Floats
from ..errors import InputError
from ..evidence.reading import Composition
from ..evidence.sites import SiteEvidence
from ..options import DataOptions
from ..phylo.alignment import Alignment
from ..phylo.alignment_files import load_alignment
from ..phylo.codes import find_code
from ..phylo.triplets import Triplets
from ..residues.annotate import check_agreement
from ..residues.protein import STOP, Protein
from ..selection.family import numbered_sites
from ..selection.site_list import SiteList


@dataclass(frozen=True, eq=False)
class SharedAlignment:
    alignment: Alignment
    code: GeneticCode
    protein: Protein
    is_given: bool = False


def find_alignment(selections: Sequence[SiteList], options: DataOptions) -> SharedAlignment | None:
    """The user's, else one that a result has checked, else one that lies beside a result."""
    readings = sorted((each.evidence.reading for each in selections), key=lambda r: r.code is None)
    code = readings[0].code or find_code(options.code)
    if options.alignment is not None:
        alignment: Alignment | None = load_alignment(options.alignment)
    else:
        alignment = next(filter(None, (reading.alignment for reading in readings)), None)
    if alignment is None:
        return None
    protein = Protein.of(Triplets.of(alignment.sequences), code)
    return SharedAlignment(alignment, code, protein, is_given=options.alignment is not None)


def check_same(selections: Sequence[SiteList], shared: SharedAlignment | None) -> tuple[str, ...]:
    """Refuse a result on another alignment. Returns a note on those that could be on one."""
    found = [each.evidence for each in selections]
    for evidence in found:
        if evidence.sites is None:
            raise InputError(
                f"{evidence.label}: it is not known which alignment columns its sites are; give "
                "the codeml run itself, with --alignment"
            )
    for first, second in combinations(found, 2):
        if first.source == second.source and first.gene != second.gene:
            raise InputError(
                f"{first.source}: holds several genes, data sets or trees ({first.gene}, "
                f"{second.gene}); compare takes results on one alignment"
            )
        if shared is None and (cause := _difference(first, second)):
            raise _refusal(second, first.label, cause)
    if shared is None:
        return ("No alignment was found, so sites are matched by number alone. Give --alignment.",)
    unproven = [evidence.label for evidence in found if not _is_shown_on(evidence, shared)]
    note = f"Only the site numbers were checked against the alignment for {', '.join(unproven)}."
    return (note,) if unproven else ()


def _is_shown_on(evidence: SiteEvidence, shared: SharedAlignment) -> bool:
    reading, name = evidence.reading, shared.alignment.source
    # A file that merely lies beside a result gives way to the user's own.
    own = reading.alignment if reading.code or not shared.is_given else None
    if own and not _is_same(own, shared):
        raise _refusal(evidence, name, f"{own.source} has other sequences or columns")
    if own and reading.code:
        return True
    if cause := _other_composition(reading.composition, shared.alignment):
        raise _refusal(evidence, name, cause)
    assert evidence.sites is not None
    check_agreement(evidence, evidence.sites, shared.protein, name)
    return reading.composition.bases is not None or "first_amino_acid" in evidence.columns


def _is_same(alignment: Alignment, shared: SharedAlignment) -> bool:
    """Whatever the names and the order, and but for the stops, which some programs refuse."""
    proteins = Protein.of(Triplets.of(alignment.sequences), shared.code), shared.protein
    length = min(protein.n_columns for protein in proteins)
    if not all(protein.missing[:, length:].all() for protein in proteins):
        return False
    has_stop = np.vstack([protein.letters[:, :length] == STOP for protein in proteins]).any(axis=0)
    ours, theirs = (
        np.where(each.missing, "", np.array(each.triplets.spellings)[each.triplets.kinds])
        for each in proteins
    )
    kept = np.flatnonzero(~has_stop)
    return bool(sorted(ours[:, kept].tolist()) == sorted(theirs[:, kept].tolist()))


def _other_composition(stated: Composition, alignment: Alignment) -> str | None:
    if stated.n_sequences not in (None, len(alignment.names)):
        return f"it has {stated.n_sequences} sequences, not {len(alignment.names)}"
    if stated.bases is None:
        return None
    if any(np.allclose(stated.bases, shares, atol=1e-4) for shares in _base_shares(alignment)):
        return None
    return "its base frequencies differ"


def _base_shares(alignment: Alignment) -> list[Floats]:
    """Each way of counting: with unknown bases shared out or left out, and a last codon or not."""
    found = []
    for end in (None, -3):
        letters = "".join(row[:end] for row in alignment.sequences)
        for ignored in ("", "-", "-?N!"):
            counts = np.zeros(4)
            for letter, bases in IUPAC.items():
                if letter not in ignored:
                    counts += (
                        np.isin(list("ACGT"), list(bases)) * letters.count(letter) / len(bases)
                    )
            found.append(counts / max(counts.sum(), 1))
    return found


def _difference(first: SiteEvidence, second: SiteEvidence) -> str | None:
    """What shows, with no alignment at hand, that two results had different ones."""
    for one, other in ((first, second), (second, first)):
        size = numbered_sites(one)
        assert other.sites is not None
        if (
            size is not None
            and (reach := numbered_sites(other) or other.sites.max(initial=0)) > size
        ):
            return f"one has {size} codons, and the other {reach}"
    ours, theirs = first.reading.composition, second.reading.composition
    if ours.n_sequences and theirs.n_sequences and ours.n_sequences != theirs.n_sequences:
        return f"one has {ours.n_sequences} sequences, and the other {theirs.n_sequences}"
    if (
        ours.bases is None
        or theirs.bases is None
        or np.allclose(ours.bases, theirs.bases, atol=1e-4)
    ):
        return None
    return "their base frequencies differ"


def _refusal(evidence: SiteEvidence, other: str, cause: str) -> InputError:
    return InputError(
        f"{evidence.label}: is not on the same alignment as {other}: {cause}. Sites can be "
        "compared only on one alignment; run each method on the same file."
    )
