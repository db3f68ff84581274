"""What each HyPhy analysis tests, and how to tell which one wrote a file."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from fdr_plugin import Bools, Floats, Kind


@dataclass(frozen=True)
class Analysis:
    name: str
    kind: Kind
    column: str
    assumes: str


FUBAR = Analysis(
    "FUBAR", "posterior", "Prob[alpha<beta]", "FUBAR's rate grid, with the prior that it estimated"
)
B_STILL = Analysis(
    "B-STILL", "posterior", FUBAR.column, "B-STILL's rate grid, with the prior that it estimated"
)
FEL = Analysis("FEL", "pvalue", "p-value", "FEL's test of beta > alpha at each site")
MEME = Analysis("MEME", "pvalue", "p-value", "MEME's test of episodic selection at each site")
SLAC = Analysis("SLAC", "pvalue", "P [dN/dS > 1]", "SLAC's binomial test on inferred substitutions")

WITHOUT_SITE_TEST = {
    "Contrast-FEL": "asks whether beta differs between sets of branches, not whether beta > alpha",
    "Contrast-MEME": "asks whether rates differ between sets of branches",
    "FADE": "looks for substitution towards particular amino acids",
    "BUSTED": "tests the whole gene, and its evidence ratios are not probabilities",
    "aBSREL": "tests branches",
    "RELAX": "tests the whole gene for relaxed selection",
    "PRIME": "tests amino-acid properties",
    "GARD": "looks for recombination",
}


def site_analysis(headers: Sequence[str]) -> Analysis | None:
    """Tell the analysis from its columns, since names and descriptions mislead."""
    if "Prob[alpha=beta=0]" in headers:
        return B_STILL
    if FUBAR.column in headers:
        return FUBAR
    if SLAC.column in headers:
        return SLAC
    if _is_contrast(headers):
        return None
    if "&beta;<sup>+</sup>" in headers:
        return MEME
    return FEL if {"alpha=beta", "LRT", "p-value"} <= set(headers) else None


def other_analysis(headers: Sequence[str], blocks: Container[str], info: str) -> str | None:
    """The key in WITHOUT_SITE_TEST of a file that `site_analysis` does not know."""
    if "Prob[bias>0]" in headers:
        return "FADE"
    if "Evidence Ratios" in blocks:
        return "BUSTED"
    named = (name for name in WITHOUT_SITE_TEST if info.lstrip().lower().startswith(name.lower()))
    return next(named, "Contrast-FEL" if _is_contrast(headers) else None)


def no_site_test(name: str) -> str:
    return (
        f"{name} {WITHOUT_SITE_TEST[name]}, so it has no per-site test of positive selection. "
        "Use the result of FUBAR, FEL, MEME or SLAC."
    )


def _is_contrast(headers: Sequence[str]) -> bool:
    group_betas = [header for header in headers if header.startswith(("beta_", "beta ("))]
    return "P-value (overall)" in headers or len(group_betas) > 1


def one_sided(p_values: Floats, positive: Bools, *, can_halve: bool) -> Floats:
    """P-values for positive selection, from a test of either side and each site's direction.

    Only a symmetric null can be halved. A resampled one need not be, and has a floor.
    """
    if can_halve:
        return np.where(positive, p_values / 2, 1 - p_values / 2)
    return np.where(positive | np.isnan(p_values), p_values, 1.0)
