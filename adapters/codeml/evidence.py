"""Turns the fits of runs into evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fdr_plugin import InputError, Options, SiteEvidence, Step, Unavailable

from .codes import printed_code
from .columns import UNKNOWN_COLUMNS, find_columns
from .models import why_no_sites
from .nulls import NullFinder
from .posteriors import Unusable, may_lack_rows, posterior_type, read_posteriors, release_fault
from .reading import CodemlReading
from .records import Fit, Posterior, Run
from .site_tables import LIST_CUTOFF, Posteriors
lazy from .trees import foreground_in_words

_RUN_A_SITE_MODEL = "Give a run of M2a, M8, M3 or branch-site A, such as NSsites = 1 2."


def evidence_of_runs(runs: Sequence[Run], options: Options) -> list[SiteEvidence]:
    for run in runs:
        _require_finished(run)
    nulls = NullFinder((fit for run in runs for fit in run.fits), options.null)
    found: list[SiteEvidence] = []
    unused: list[Run] = []
    for run in runs:
        evidence = _evidence_of_run(run, nulls, options)
        found += evidence
        unused += [] if evidence else [run]
    if not found:
        raise InputError("\n".join(_why_nothing(run, options) for run in unused[:5]))
    used = nulls.used()
    skipped = tuple(_why_nothing(run, options) for run in unused if used.isdisjoint(run.fits))
    found[0] = replace(found[0], notes=found[0].notes + skipped)
    return _named_apart(found)


def _require_finished(run: Run) -> None:
    cause = run.unfinished
    if not cause and any(fit.lnL is None and not fit.tables["neb"].closed for fit in run.fits):
        cause = "it ends in a table of site posteriors"
    if cause:
        alone = (
            "" if run.data_sets and run.data_sets[0].header else " If it did, give its main file."
        )
        raise InputError(
            f"{run.source.name}: the run did not finish, or the file is cut short: {cause}."
            f" Run codeml again.{alone}"
        )


def _evidence_of_run(run: Run, nulls: NullFinder, options: Options) -> list[SiteEvidence]:
    """Leaves out a fit that cannot be used, with a note, unless that leaves nothing."""
    found, causes = [], []
    for fit in run.fits:
        if why_no_sites(fit.model) or not _is_wanted(fit, options):
            continue
        try:
            found.append(_evidence(fit, nulls, options))
        except Unusable as cause:
            causes.append(f"{run.source.name}: {cause}")
    if causes and not found:
        raise InputError(causes[0])
    left_out = tuple(f"Left out: {cause}" for cause in dict.fromkeys(causes))
    if left_out:
        found[0] = replace(found[0], notes=found[0].notes + left_out)
    return found


def _is_wanted(fit: Fit, options: Options) -> bool:
    return options.model is None or options.model.casefold() == fit.model.casefold()


def _why_nothing(run: Run, options: Options) -> str:
    models = list(dict.fromkeys(fit.model for fit in run.fits))
    causes = [why_no_sites(fit.model) for fit in run.fits if _is_wanted(fit, options)]
    if not models:
        cause = "holds no site classes, as after M0, a branch model or a run that did not finish"
    elif causes:
        cause = "; ".join(dict.fromkeys(filter(None, causes)))
    else:
        return f"{run.source.name}: has no fit of {options.model}, only {', '.join(models)}."
    return f"{run.source.name}: {cause}. {_RUN_A_SITE_MODEL}"


def _evidence(fit: Fit, nulls: NullFinder, options: Options) -> SiteEvidence:
    reading = CodemlReading(
        name=fit.run.source.name,
        options=options,
        fit=fit,
        takes_foreground=fit.model.startswith("bs"),
    )
    kind, faults = posterior_type(fit, options.posterior), []
    if options.posterior in ("auto", "robust") and release_fault(fit, kind) and _has_data(reading):
        kind, faults = (
            "neb",
            [f"This release of PAML got the BEB of {fit.model} wrong; it is not read."],
        )
    posteriors = read_posteriors(fit, kind)
    columns = find_columns(fit, options)
    tested = nulls.test(fit)
    complete = len(posteriors.sites) == fit.n_sites
    notes = [*faults, *_cautions(fit, kind), *tested.notes]
    open_ended = not complete and may_lack_rows(fit, kind)
    if open_ended:
        notes.append("The file ends with this list, and does not show that the list is whole.")
    if not complete:
        notes += fit.run.notes
    steps: list[Step] = []
    if columns is None:
        notes.append(UNKNOWN_COLUMNS)
    elif removed := int(columns[-1]) - len(columns):
        steps.append("removed_columns")
        notes.append(
            f"codeml removed columns (cleandata = 1), which moves sites by up to {removed}."
        )
    return SiteEvidence(
        gene=fit.gene,
        kind="posterior",
        values=posteriors.values,
        source_sites=posteriors.sites,
        sites=None if columns is None else columns[posteriors.sites - 1],
        model=fit.model,
        posterior_type=kind,
        complete=complete,
        n_tests=None if complete else fit.n_sites,
        unlisted_at_most=None if complete or open_ended else LIST_CUTOFF,
        rounding=posteriors.rounding,
        lnL=fit.lnL,
        lrt=tested.test,
        columns=_further_columns(posteriors),
        details={**_details(fit, options), "steps": steps},
        source=fit.run.source.name,
        program=fit.data.header.program if fit.data.header else "codeml",
        assumes=f"codeml's {fit.model}, with one synonymous rate for all sites",
        notes=tuple(notes),
        reading=reading,
    )


def _has_data(reading: CodemlReading) -> bool:
    try:
        return reading.data is not None
    except Unavailable:
        return False


def _cautions(fit: Fit, kind: Posterior) -> list[str]:
    cautions = []
    if "check convergence" in fit.text:
        cautions.append(f"codeml doubts that {fit.model} converged. Try other starting values.")
    if kind == "neb" and fit.classes and not fit.classes.positive:
        cautions.append(f"{fit.model} fitted no class with omega > 1, so every NEB posterior is 0.")
    return cautions


def _further_columns(posteriors: Posteriors) -> dict[str, Sequence[Any]]:
    columns = {"first_amino_acid": posteriors.residues, "mean_omega": posteriors.mean_omega}
    return {name: values for name, values in columns.items() if values}


def _details(fit: Fit, options: Options) -> dict[str, Any]:
    assert fit.classes
    details: dict[str, Any] = {
        "proportions": list(fit.classes.proportions),
        "omegas": list(fit.classes.omegas),
    }
    if code := printed_code(fit.data):
        details["code"] = code
    if fit.model.startswith("bs"):
        details["foreground"] = foreground_in_words(fit, options)
    if fit.classes.background_omegas:
        details["background_omegas"] = list(fit.classes.background_omegas)
    header = fit.data.header
    return {**details, "codon_freq": header.codon_freq} if header else details


def _named_apart(found: list[SiteEvidence]) -> list[SiteEvidence]:
    """Fall back on the path where two runs would share a name, as geneA/M8 and geneB/M8 do."""
    uses = Counter((evidence.gene, evidence.model) for evidence in found)
    return [
        replace(evidence, gene=evidence.source + evidence.gene.removeprefix(reading.fit.run.gene))
        if uses[evidence.gene, evidence.model] > 1
        and isinstance(reading := evidence.reading, CodemlReading)
        else evidence
        for evidence in found
    ]
