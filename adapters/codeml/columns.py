"""Establishes which column of the user's alignment each of codeml's site numbers stands for."""

import numpy as np

from fdr_plugin.core.arrays import Ints
from fdr_plugin.core.options import Options
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.alignment import Alignment

from .alignments import Match, echoed_match, given_match, matches_in, matches_in_folder
from .records import Fit

UNKNOWN_COLUMNS = (
    "Sites are numbered as codeml numbered them. With cleandata = 1 those are not alignment"
    " columns, and the files do not show whether it removed any. Give --alignment."
)


def find_columns(fit: Fit, options: Options) -> Ints | None:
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


def find_match(fit: Fit, options: Options) -> Match | None:
    """The run's alignment, with the columns that `find_columns` gives."""
    if options.alignment is not None:
        return given_match(fit, options)
    shown = _shown_by_output(fit, options)
    return _match_from_files(fit, options, shown) or echoed_match(fit, options)


def require_match(fit: Fit, options: Options) -> Match:
    if match := find_match(fit, options):
        return match
    raise InputError(
        f"{fit.run.source.name}: needs the alignment that codeml read ({fit.run.seqfile}), which"
        " is missing or has changed. Give it as --alignment."
    )


def users_alignment(fit: Fit, options: Options) -> Alignment | None:
    match = find_match(fit, options)
    if match is None or (match.echoed and _hides_residues(match.alignment)):
        return None
    return match.alignment


def _hides_residues(echo: Alignment) -> bool:
    """A masked column hides which sequences had a residue there, and so their numbering."""
    starts = range(0, len(echo.sequences[0]) - 3, 3)
    return any(all(row.startswith("???", at) for row in echo.sequences) for at in starts)


def _shown_by_output(fit: Fit, options: Options) -> Ints | None:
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


def _match_from_files(fit: Fit, options: Options, columns: Ints | None = None) -> Match | None:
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
