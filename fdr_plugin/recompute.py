"""Computes from the model behind evidence what the input itself does not hold."""

from dataclasses import replace

from .core.evidence import SiteEvidence
from .core.options import Options
from .core.threads import one_blas_thread
from .fitted_models import fitted_model
from .posterior.empirical_bayes import beb_prior, neb_prior
from .posterior.robust.evidence import robust_from_fit
from .posterior.robust.from_fit import robust_prior
from .selection.family import only_rows

PRIORS = {"neb": neb_prior, "beb": beb_prior, "robust": robust_prior}


def with_robust_posterior(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    whole = robust_from_fit(evidence, fitted_model(evidence, options, "--posterior robust"))
    if not evidence.complete or len(evidence.values) == len(whole.values):
        return whole
    # A result that was saved with --sites keeps that family.
    family = only_rows(whole, evidence.source_sites - 1)
    return replace(family, columns={**evidence.columns, **family.columns})


def with_mean_omega(evidence: SiteEvidence, options: Options) -> SiteEvidence:
    fitted = fitted_model(evidence, options, "mean_omega")
    with one_blas_thread():
        means = PRIORS[str(evidence.posterior_type)](fitted).posteriors(fitted).mean_omega
    columns = {**evidence.columns, "mean_omega": means[evidence.source_sites - 1].tolist()}
    return replace(evidence, columns=columns)
