"""Finds a run's alignment, and the column of it that each of codeml's site numbers stands for."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fdr_plugin import DataOptions, InputError, Ints, Source, Unavailable
from fdr_plugin.phylo.alignment import Alignment

from .cleaning import AMBIGUOUS, codon_numbers
from .codes import amino_acids_of
from .records import Fit
from .site_tables import DamagedRows

_OPENS_ALIGNMENT = re.compile(r"\s*(>|\d+[ \t]+\d+[^(]*$|#NEXUS|CLUSTAL)", re.IGNORECASE)
UNKNOWN_COLUMNS = (
    "Sites are numbered as codeml numbered them. With cleandata = 1 those are not alignment"
    " columns, and the files do not show whether it removed any. Give --alignment."
)


@dataclass(frozen=True)
class Match:
    alignment: Alignment
    columns: Ints
    """Those that codeml analysed, from 1."""
    echoed: bool = False


class Mismatch(Exception):
    """The alignment is not the run's. The message says how it differs."""


def given_match(fit: Fit, options: DataOptions) -> Match:
    source = Source.of(options.alignment)
    try:
        return _match_among(source, fit, options)
    except Mismatch as error:
        raise InputError(
            f"{source.name}: is not the alignment of {fit.run.source.name}: {error}."
            " Give the file that codeml read."
        ) from error


def matches_in(source: Source, fit: Fit, options: DataOptions) -> list[Match]:
    try:
        return [_match_among(source, fit, options)]
    except InputError, Mismatch:
        return []


def matches_in_folder(fit: Fit, options: DataOptions) -> list[Match]:
    folder = fit.run.folder
    likely = folder.others(lambda text: _OPENS_ALIGNMENT.match(text[:40])) if folder else []
    return [match for file in likely for match in matches_in(file, fit, options)]


def echoed_match(fit: Fit, options: DataOptions) -> Match | None:
    header = fit.data.header
    echo = header.echoed_alignment(fit.run.source.name) if header else None
    try:
        return Match(echo, _analysed_columns(echo, fit, options), echoed=True) if echo else None
    except Mismatch:
        return None


def _match_among(source: Source, fit: Fit, options: DataOptions) -> Match:
    """Take the data set at the fit's position, where the file has several."""
    alignments = fit.run.alignments_in(source)
    alignment = alignments[min(fit.data.number, len(alignments)) - 1]
    return Match(alignment, _analysed_columns(alignment, fit, options))


def _analysed_columns(alignment: Alignment, fit: Fit, options: DataOptions) -> Ints:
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


def find_columns(fit: Fit, options: DataOptions) -> Ints | None:
    """The column, from 1, of every site that was analysed; None unless that is established."""
    if options.alignment is not None:
        return given_match(fit, options).columns
    if (shown := _shown_by_output(fit, options)) is not None:
        return shown
    if _has_no_more_codons(fit):
        return np.arange(1, fit.n_sites + 1)
    if match := _match_from_files(fit, options):
        return match.columns
    return np.arange(1, fit.n_sites + 1) if _control_kept_all(fit) else None


def find_match(fit: Fit, options: DataOptions) -> Match | None:
    """The run's alignment, with the columns that `find_columns` gives."""
    if options.alignment is not None:
        return given_match(fit, options)
    shown = _shown_by_output(fit, options)
    return _match_from_files(fit, options, shown) or echoed_match(fit, options)


def require_match(fit: Fit, options: DataOptions) -> Match:
    if match := find_match(fit, options):
        return match
    raise Unavailable(
        f"{fit.run.source.name}: needs the alignment that codeml read ({fit.run.seqfile}), which"
        " is missing or has changed. Give it as --alignment."
    )


def users_alignment(fit: Fit, options: DataOptions) -> Alignment | None:
    match = find_match(fit, options)
    if match is None or (match.echoed and _hides_residues(match.alignment)):
        return None
    return match.alignment


def _hides_residues(echo: Alignment) -> bool:
    """A masked column hides which sequences had a residue there, and so their numbering."""
    starts = range(0, len(echo.sequences[0]) - 3, 3)
    return any(all(row.startswith("???", at) for row in echo.sequences) for at in starts)


def _shown_by_output(fit: Fit, options: DataOptions) -> Ints | None:
    header = fit.data.header
    if header and header.deleted_columns:
        match = echoed_match(fit, options)
        return match.columns if match else None
    if header:
        nothing_removed = header.kept_ambiguous_codons or header.echoed_codons == fit.n_sites
    else:
        nothing_removed = any(f" {mark} " in fit.tables["neb"].body for mark in "-*?")
    return np.arange(1, fit.n_sites + 1) if nothing_removed else None


def _has_no_more_codons(fit: Fit) -> bool:
    """Whether the run's PHYLIP file declares just the size analysed, which saves parsing it."""
    header, named = fit.data.header, fit.run.named_alignment
    if not header or header.deleted_columns or not named or len(fit.run.data_sets) > 1:
        return False
    size = named.text[:100].lstrip().partition("\n")[0].split()
    return size == [str(header.n_sequences), str(3 * header.n_sites)]


def _match_from_files(fit: Fit, options: DataOptions, columns: Ints | None = None) -> Match | None:
    """From the file that the run names, else from the folder if its alignments all agree."""
    named = fit.run.named_alignment
    matches = (named and matches_in(named, fit, options)) or matches_in_folder(fit, options)
    if columns is not None:
        matches = [match for match in matches if np.array_equal(match.columns, columns)]
    agree = all(np.array_equal(match.columns, matches[0].columns) for match in matches)
    return matches[0] if matches and agree else None


def _control_kept_all(fit: Fit) -> bool:
    """The last resort, as control files get edited: not where the alignment contradicts it."""
    header = fit.data.header
    if (header and header.deleted_columns) or fit.run.named_alignment:
        return False
    controls = fit.run.own_controls if header else fit.run.controls
    return bool(controls) and all(c.settings.get("cleandata", "0") == "0" for c in controls)
