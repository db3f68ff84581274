"""The one place that chooses a posterior, and puts it in the evidence."""

from dataclasses import asdict, replace

import numpy as np

from ..codon.models import MODELS, Model
from ..core.arrays import Floats, Ints
from ..core.branches import at_sites
from ..core.masks import Mask
from ..core.threads import one_blas_thread
from ..errors import InputError, Unavailable
from ..evidence.sites import SiteEvidence
from ..options import PosteriorOptions, PosteriorType, changed, flag_of
from ..selection.family import restrictions
from .inference import GeneSummary, Inference
from .posteriors import BEB, NEB, POSTERIORS, ROBUST, Posterior


def check_offered(model: Model, options: PosteriorOptions) -> None:
    """Before a fit, so that a slip does not wait for it."""
    offered = [each.name for each in reversed(POSTERIORS.values()) if each.suits(model)]
    if options.posterior not in ("auto", *offered):
        raise InputError(
            f"a fit of {model.name} has no {options.posterior} posterior; "
            f"--posterior takes {', '.join(offered)}"
        )


def check_takes_partitions(options: PosteriorOptions, where: str) -> None:
    if options.posterior in (NEB.name, BEB.name):
        raise InputError(
            f"{where}: NEB and BEB take one tree, and each partition has its own. "
            "Use --posterior robust, or fit each partition as an alignment of its own."
        )


def with_posterior(evidence: SiteEvidence, options: PosteriorOptions) -> SiteEvidence:
    """With the posterior that was asked for, and the others beside it as columns."""
    _check_same_screening(evidence, options)
    _check_own_fit(evidence, options)
    if evidence.is_own_fit and evidence.posterior_type is None:
        for posterior in (NEB, BEB):
            if _suits(posterior, evidence):
                evidence = _computed(evidence, posterior, options)
    wanted, held = options.posterior, evidence.posteriors
    if wanted == "auto":
        return _by_default(evidence, options)
    if wanted == "robust" or (wanted == "beb" and evidence.is_gated):
        dropped = ("gated", "caution") if wanted == "robust" else ("gated",)
        details = {name: fact for name, fact in evidence.details.items() if name not in dropped}
        evidence = replace(evidence, details=details)
    if wanted == (evidence.posterior_type or "reported") and held:
        return evidence
    if wanted in held and not np.isnan(held[wanted]).any():
        return _switched(evidence, wanted, options)
    if wanted == "reported":
        return evidence
    try:
        return _computed(evidence, POSTERIORS[wanted], options)
    except Unavailable as error:
        at_hand = ", ".join(held) or "p-values"
        raise Unavailable(f"{error} It has no {wanted} posterior, only {at_hand}.") from error


def infer(evidence: SiteEvidence, posterior: Posterior, options: PosteriorOptions) -> Inference:
    """Computed once for a reading, whichever stages ask."""
    settings = changed(options, PosteriorOptions) | {"posterior": posterior.name}
    with one_blas_thread():
        return evidence.reading.once(
            frozenset(settings.items()), lambda: posterior.infer(evidence.reading, options)
        )


def rows_of(evidence: SiteEvidence, inference: Inference) -> Ints:
    """Where each site of the evidence is in the inference."""
    columns = evidence.reading.columns
    sites = evidence.sites if columns is None else columns[evidence.source_sites - 1]
    assert sites is not None
    return np.searchsorted(inference.sites, sites)


def study_summary(evidence: SiteEvidence, options: PosteriorOptions) -> GeneSummary | None:
    """All of a gene's sites tell what kind it is, even where only some are in the family."""
    posterior = POSTERIORS.get(evidence.posterior_type)
    try:
        inference = infer(evidence, posterior, options) if posterior and posterior.pools else None
    except Unavailable:
        return None
    if inference is None or inference.study is None:
        return None
    summary = inference.study()
    if not (np.isfinite(summary.support).all() and np.isfinite(summary.positive).all()):
        # One such gene would spoil the prior of all the others.
        raise InputError(f"{evidence.label}: its site likelihoods are not finite; check the data")
    kinds = summary.kinds
    if kinds:
        kinds = kinds._replace(branches=tuple(at_sites(b, evidence.sites) for b in kinds.branches))
    return GeneSummary(summary.support, summary.positive[:, rows_of(evidence, inference)], kinds)


def _check_own_fit(evidence: SiteEvidence, options: PosteriorOptions) -> None:
    """A saved fit refuses what a fresh one does."""
    if not evidence.is_own_fit or options.posterior not in POSTERIORS:
        return
    if evidence.model in MODELS:
        check_offered(MODELS[evidence.model], options)
    if evidence.reading.has_partitions:
        check_takes_partitions(options, evidence.label)


def _suits(posterior: Posterior, evidence: SiteEvidence) -> bool:
    return evidence.model not in MODELS or posterior.suits(MODELS[evidence.model])


def _by_default(evidence: SiteEvidence, options: PosteriorOptions) -> SiteEvidence:
    """Robust where the input allows it. Otherwise its own posteriors, with a caution."""
    if evidence.earlier or evidence.kind != "posterior" or evidence.posterior_type == "robust":
        return evidence
    reading, notes = evidence.reading, evidence.notes
    if not reading.robust_by_default and not evidence.source:
        return evidence  # The caller's own numbers.
    remedy = reading.remedy if _suits(ROBUST, evidence) else ""
    if reading.robust_by_default and remedy:
        try:
            return _computed(evidence, ROBUST, options)
        except Unavailable as error:
            notes += (
                f"{error} The list uses the input's own posteriors, whose FDR can be well above "
                "alpha.",
            )
    program = (evidence.program or "").partition(" ")[0]
    model = f"{program}'s model" if program else "the model behind these posteriors"
    caution = f"The level holds only under {model}, which real DNA often breaks. {remedy}".strip()
    details = {**evidence.details, "caution": caution}
    if evidence.posterior_type == "beb" and reading.robust_by_default:
        details["gated"] = True
    return replace(evidence, details=details, notes=notes)


def _computed(
    evidence: SiteEvidence, posterior: Posterior, options: PosteriorOptions
) -> SiteEvidence:
    found = infer(evidence, posterior, options)
    evidence = _with_every_site(evidence)
    rows, details = rows_of(evidence, found), dict(evidence.details)
    if found.record is not None:
        details[posterior.name] = found.record
    if found.summary:
        details["summary"] = {**details.get("summary", {}), **found.summary}
    if found.methods:
        details["methods"] = {**details.get("methods", {}), posterior.name: found.methods}
    evidence = replace(
        evidence,
        rounding=0.0,
        branch_posteriors=found.branches,
        columns={**evidence.columns, **{n: c[rows].tolist() for n, c in found.columns.items()}},
        details=details,
        notes=(*evidence.notes, *found.notes),
    )
    evidence = _using(evidence, posterior.name, found.positive[rows])
    return replace(evidence, masked=found.masked, breakpoints=found.breakpoints)


def _switched(
    evidence: SiteEvidence, wanted: PosteriorType, options: PosteriorOptions
) -> SiteEvidence:
    columns = dict(evidence.columns)
    if "mean_omega" in columns:  # It was averaged over the other posterior.
        columns["mean_omega"] = [None] * len(evidence.values)
        if evidence.is_own_fit and wanted in POSTERIORS:
            found = infer(evidence, POSTERIORS[wanted], options)
            columns["mean_omega"] = found.columns["mean_omega"][rows_of(evidence, found)].tolist()
    return _using(replace(evidence, columns=columns), wanted, evidence.posteriors[wanted])


def _using(evidence: SiteEvidence, name: PosteriorType, values: Floats) -> SiteEvidence:
    columns, used = dict(evidence.columns), evidence.posterior_type
    if used or not evidence.is_own_fit:
        kept = [None if np.isnan(value) else value for value in evidence.values.tolist()]
        columns[f"posterior_{used or 'reported'}"] = kept
    columns.pop(f"posterior_{name}", None)
    own = POSTERIORS.get(name)
    assumes = own.assumes if own else "that {model} is right, with its own prior"
    assumes = assumes.format(model=evidence.model or "the model")
    evidence = _with_screening_of(name, evidence)
    return replace(evidence, values=values, posterior_type=name, columns=columns, assumes=assumes)


def _with_screening_of(name: PosteriorType, evidence: SiteEvidence) -> SiteEvidence:
    """Masks and breakpoints belong to one posterior, and are set aside with its values."""
    details, used = dict(evidence.details), evidence.posterior_type
    aside = dict(details.pop("set_aside", {}))
    if evidence.masked or evidence.breakpoints:
        aside[used] = [list(map(asdict, evidence.masked)), list(evidence.breakpoints)]
    masked, breakpoints = aside.pop(name, ((), ()))
    return replace(
        evidence,
        masked=tuple(Mask(**each) for each in masked),
        breakpoints=tuple(breakpoints),
        details=details | ({"set_aside": aside} if aside else {}),
    )


def _check_same_screening(evidence: SiteEvidence, options: PosteriorOptions) -> None:
    """A saved result keeps the posteriors that it has."""
    if evidence.earlier is None:
        return
    is_screened = "robust" in evidence.posteriors
    settled = {"mask": is_screened or bool(evidence.masked), "keep_tree": is_screened}
    for name in filter(settled.get, settled):
        used = evidence.earlier.options.get(name, getattr(PosteriorOptions, name))
        if getattr(options, name) != used:
            raise InputError(
                f"{evidence.label}: was saved without this {flag_of(name)}, which changes the "
                "posteriors; give it with the original input"
            )


def _with_every_site(evidence: SiteEvidence) -> SiteEvidence:
    """Add rows, with NaN, for the sites that were analysed but not listed."""
    columns = evidence.reading.columns
    if columns is None or evidence.complete or restrictions(evidence):
        return evidence
    values = np.full(len(columns), np.nan)
    values[evidence.source_sites - 1] = evidence.values
    return replace(
        evidence,
        values=values,
        source_sites=np.arange(1, len(columns) + 1),
        sites=columns,
        complete=True,
        n_tests=None,
        unlisted_at_most=None,
        columns={},
    )
