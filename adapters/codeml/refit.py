"""`fit` on a codeml run: its data and settings, handed to the native engine."""

from collections.abc import Sequence
from dataclasses import replace

from fdr_plugin import FitInput, InputError, Options
from fdr_plugin.codon.frequencies import FITTED_SCHEMES
from fdr_plugin.codon.models import NULLS
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.alignment_files import load_alignment

from .cleaning import as_analysed
from .codes import amino_acids_of, code_of
from .columns import Match, require_match
from .models import planned_model
from .records import Fit, Run
from .tree_files import foreground_of
from .trees import tree_to_fit

_ALTERNATIVE_OF = {null: model for model, nulls in NULLS.items() for null in nulls if null != "M0"}


def inputs_of_runs(runs: Sequence[Run], options: Options) -> list[FitInput]:
    chosen: dict[object, tuple[Fit, str | None]] = {}
    for run in runs:
        for fit in _worth_refitting(run, options):
            model = options.model or _native_model(fit)
            chosen.setdefault(_task(fit, model), (fit, model))
    with_m8a = {_task(fit, "M8") for run in runs for fit in run.fits if fit.model == "M8a"}
    found = []
    for task, (fit, model) in chosen.items():
        null = options.null or ("M8a" if task in with_m8a else None)
        found.append(_refit(fit, model, replace(options, null=null)))
    return found


def _native_model(fit: Fit) -> str | None:
    return fit.model if fit.model in NULLS else _ALTERNATIVE_OF.get(fit.model)


def _task(fit: Fit, model: str | None) -> object:
    """Equal for a fit and its null, which are refitted together."""
    header = fit.data.header
    if header is None or not fit.trees:
        return fit.data, fit.tree_number, model
    marked = foreground_of(fit).labelled_tree if model == "bsA" else None
    return header.base_table, tuple(header.distances), header.codon_freq, fit.shape, marked, model


def _worth_refitting(run: Run, options: Options) -> list[Fit]:
    """A data set without a finished fit stands in for the one that was begun."""
    if not run.data_sets:
        raise InputError(f"{run.source.name}: names no data set. Give `fit` the alignment itself.")
    fits = list(run.fits)
    for data in run.data_sets:
        if data.header and not any(fit.data is data for fit in fits):
            model = planned_model(data.header.site_model, data.header.has_foreground)
            fits.append(Fit(data=data, model=model, tree_number=1, lnL=None, classes=None))
    asked = [fit for fit in fits if fit.model == options.model]
    return asked or [fit for fit in fits if fit.model in NULLS] or _nulls_or_all(fits)


def _nulls_or_all(fits: list[Fit]) -> list[Fit]:
    return [fit for fit in fits if fit.model in _ALTERNATIVE_OF] or fits


def _refit(fit: Fit, model: str | None, options: Options) -> FitInput:
    match = _own_alignment(fit, options)
    alignment, notes = _input(fit, match, options)
    codon_freq = fit.data.header.codon_freq if fit.data.header else None
    if options.codon_freq is None and codon_freq not in (None, *FITTED_SCHEMES):
        notes.append(f"The run's {codon_freq} cannot be fitted here, so F3x4 takes its place.")
        codon_freq = None
    settings = replace(
        options,
        model=model,
        # Only a branch-site model needs the labels.
        tree=tree_to_fit(
            replace(fit, model=model or "M2a"), alignment.names if match else None, options
        ),
        code=code_of(fit.data, options).number if options.code is None else options.code,
        codon_freq=codon_freq if options.codon_freq is None else options.codon_freq,
    )
    return FitInput(fit.gene, fit.run.source.name, alignment, settings, tuple(notes))


def _own_alignment(fit: Fit, options: Options) -> Match | None:
    """None where the user gave another alignment than the run's."""
    try:
        return require_match(fit, options)
    except InputError:
        if options.alignment is None:
            raise
        return None


def _input(fit: Fit, match: Match | None, options: Options) -> tuple[Alignment, list[str]]:
    if match is None:
        return load_alignment(options.alignment), []
    alignment, notes = match.alignment, []
    every_column = range(1, len(alignment.sequences[0]) // 3 + 1)
    if len(match.columns) < len(every_column):
        notes.append("The columns that codeml removed (cleandata = 1) are kept in this fit.")
    if options.code is None:
        alignment = as_analysed(alignment, amino_acids_of(fit.data, options), every_column)
        if alignment.sequences != match.alignment.sequences:
            notes.append("Columns that hold a stop codon are taken as unknown, as in codeml.")
    return alignment, notes
