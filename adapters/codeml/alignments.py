"""Finds alignments, and checks each against what the run printed of its own."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fdr_plugin.core.arrays import Ints
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.io.source import Source
from fdr_plugin.phylo.alignment import Alignment

from .cleaning import AMBIGUOUS, codon_numbers
from .codes import amino_acids_of
from .records import Fit
from .site_tables import DamagedRows

_OPENS_ALIGNMENT = re.compile(r"\s*(>|\d+[ \t]+\d+[^(]*$|#NEXUS|CLUSTAL)", re.IGNORECASE)


@dataclass(frozen=True)
class Match:
    alignment: Alignment
    columns: Ints
    """Those that codeml analysed, from 1."""
    echoed: bool = False


class Mismatch(Exception):
    """The alignment is not the run's. The message says how it differs."""


def given_match(fit: Fit, options: Options) -> Match:
    source = Source.of(options.alignment)
    try:
        return _match_among(source, fit, options)
    except Mismatch as error:
        raise InputError(
            f"{source.name}: is not the alignment of {fit.run.source.name}: {error}."
            " Give the file that codeml read."
        ) from error


def matches_in(source: Source, fit: Fit, options: Options) -> list[Match]:
    try:
        return [_match_among(source, fit, options)]
    except (InputError, Mismatch):
        return []


def matches_in_folder(fit: Fit, options: Options) -> list[Match]:
    folder = fit.run.folder
    likely = folder.others(lambda text: _OPENS_ALIGNMENT.match(text[:40])) if folder else []
    return [match for file in likely for match in matches_in(file, fit, options)]


def echoed_match(fit: Fit, options: Options) -> Match | None:
    header = fit.data.header
    echo = header.echoed_alignment(fit.run.source.name) if header else None
    try:
        return Match(echo, _analysed_columns(echo, fit, options), echoed=True) if echo else None
    except Mismatch:
        return None


def _match_among(source: Source, fit: Fit, options: Options) -> Match:
    """Take the data set at the fit's position, where the file has several."""
    alignments = fit.run.alignments_in(source)
    alignment = alignments[min(fit.data.number, len(alignments)) - 1]
    return Match(alignment, _analysed_columns(alignment, fit, options))


def _analysed_columns(alignment: Alignment, fit: Fit, options: Options) -> Ints:
    header = fit.data.header
    if header and len(alignment.names) != header.n_sequences:
        raise Mismatch(f"it has {len(alignment.names)} sequences, the run {header.n_sequences}")
    if len(alignment.sequences[0]) % 3:
        raise Mismatch("its length is not a whole number of codons")
    amino_acids = amino_acids_of(fit.data, options)
    codons = codon_numbers(alignment, amino_acids)
    kept = np.arange(codons.shape[1])
    if len(kept) != fit.n_sites:
        kept = np.flatnonzero((codons != AMBIGUOUS).all(axis=0))
    if len(kept) != fit.n_sites:
        raise Mismatch(
            f"it has {codons.shape[1]} codons, {len(kept)} after cleaning, the run {fit.n_sites}"
        )
    codons = codons[:, kept]
    _check_residues(codons[_reference_row(alignment, fit)], amino_acids, fit)
    counts = np.bincount(codons.ravel(), minlength=AMBIGUOUS)[:AMBIGUOUS].tolist()
    if header and header.codon_usage and counts != header.codon_usage[1]:
        raise Mismatch("its codon counts differ from the run's")
    return kept + 1


def _reference_row(alignment: Alignment, fit: Fit) -> int:
    name = fit.tables["neb"].reference if fit.tables else None
    return alignment.names.index(name) if name in alignment.names else 0


def _check_residues(codons: Ints, amino_acids: str, fit: Fit) -> None:
    sites, printed = _printed_residues(fit)
    ours = np.array([*amino_acids, ""])[codons[sites - 1]]
    wrong = np.flatnonzero((ours != "") & (ours != printed))
    if len(wrong):
        at = wrong[0]
        raise Mismatch(f"at site {sites[at]} it has {ours[at]}, and the run {printed[at]}")


def _printed_residues(fit: Fit) -> tuple[Ints, NDArray[np.str_]]:
    for kind in ("beb", "neb"):
        try:
            if kind in fit.tables:
                rows = fit.tables[kind].sound_rows
                sites, residues = rows["site"], rows["residue"]
            elif kind in fit.lists:
                listed = fit.lists[kind].posteriors()
                sites, residues = listed.sites, np.array(listed.residues, dtype="U1")
            else:
                continue
        except DamagedRows:
            continue
        if (sites <= fit.n_sites).all():
            return sites, residues
    return np.zeros(0, dtype=np.intp), np.zeros(0, dtype="U1")
