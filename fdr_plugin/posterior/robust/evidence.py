"""Puts the robust posterior in the place of another, which stays beside it."""

from dataclasses import replace

import numpy as np

from ...codon.fitted import FittedModel
from ...core.evidence import SiteEvidence
from ...core.threads import one_blas_thread
from ...selection.stored import ROBUST_ASSUMPTION
from .from_fit import rate_table
from .posterior import RobustPosterior
from .table import RateTable


def with_robust(evidence: SiteEvidence, table: RateTable) -> SiteEvidence:
    """`table` has the sites of `evidence`, in order."""
    posterior = RobustPosterior(table)
    findings = posterior.findings
    summary = {**evidence.details.get("summary", {}), "Site rates": _rates_line(findings)}
    return replace(
        evidence,
        values=posterior.sites.positive,
        posterior_type="robust",
        rounding=0.0,
        columns={
            **evidence.columns,
            "mean_omega": posterior.sites.mean_omega.tolist(),
            f"posterior_{evidence.posterior_type}": evidence.values.tolist(),
        },
        details={**evidence.details, "robust": findings, "summary": summary},
        assumes=ROBUST_ASSUMPTION,
        rate_table=table,
    )


def robust_from_fit(evidence: SiteEvidence, fitted: FittedModel) -> SiteEvidence:
    """For every site of the fit, including any that the evidence did not list."""
    with one_blas_thread():
        return with_robust(_every_site(evidence, fitted), rate_table(fitted))


def _every_site(evidence: SiteEvidence, fitted: FittedModel) -> SiteEvidence:
    if evidence.complete and len(evidence.values) == fitted.data.n_sites:
        return evidence
    from ..empirical_bayes import beb_prior, neb_prior

    own_prior = beb_prior if evidence.posterior_type == "beb" else neb_prior
    numbers = np.arange(1, fitted.data.n_sites + 1)
    return replace(
        evidence,
        values=own_prior(fitted).posteriors(fitted).positive,
        source_sites=numbers,
        sites=numbers if fitted.columns is None else fitted.columns,
        complete=True,
        n_tests=None,
        unlisted_at_most=None,
        columns={},
    )


def _rates_line(findings: dict[str, float]) -> str:
    line = f"vary with probability {findings['rate_variation']:.2f}"
    if "gamma_shape" in findings:
        line += f" (gamma shape about {findings['gamma_shape']:.1f}), which BEB does not allow for"
    return line
