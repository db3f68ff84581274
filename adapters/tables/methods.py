"""Which program's test a table reports."""

import re

import numpy as np

from fdr_plugin import Floats, Kind

from ..hyphy.analyses import WITHOUT_SITE_TEST, no_site_test
from .families import Family
from .headers import method_in, plain, words
from .leanings import rate_named
from .table import Table

_GROUP_BETA = re.compile(
    r"(beta|β) ?\([^()+-]+\)|(beta|β)[ _.]+(r|t|fg|bg|foreground|background|test|reference)\.?",
    re.IGNORECASE,
)


def method_of_layout(table: Table) -> str | None:
    """The program whose columns these are."""
    names = set(table.plain_headers)
    if {"es", "en"} <= names or names & {"p dn ds < 1", "observed ns changes"}:
        return "SLAC"
    if names & {"beta +", "beta plus", "beta pos", "branches under selection"}:
        return "MEME"
    if "full log l" in names and names & {"beta2", "omega2", "weight2"}:
        return "MEME"
    if {"neutral", "optimal", "lrt stat"} <= names:
        return "SLR"
    if "psrf" in names or "prob alpha < beta" in names:
        return "B-STILL" if "prob alpha = beta = 0" in names else "FUBAR"
    rates = [name for name in table.headers if rate_named(name) in ("dn", "ds")]
    has_fel_rates = {"alpha", "beta"} <= {word for name in rates for word in words(name)}
    return "FEL" if has_fel_rates or names & {"ds = dn", "ds when dn = ds"} else None


def refuse_contrast(table: Table) -> None:
    names = table.plain_headers
    group_betas = [header for header in table.headers if _GROUP_BETA.fullmatch(header)]
    if "p value overall" in names or "permutation p value" in names or len(group_betas) > 1:
        raise table.error(no_site_test("Contrast-FEL"))


def method_of(family: Family, header: str, kind: Kind, values: Floats) -> str | None:
    """The method named by the column or the rows, or else shown by the values or the layout."""
    table, labels = family.table, (header, family.model or "")
    for name in WITHOUT_SITE_TEST:
        if any(f" {plain(name)} " in f" {plain(label)} " for label in labels):
            raise table.error(no_site_test(name), table.rows[0])
    if named := next(filter(None, map(method_in, labels)), None):
        if _kind_of(named) != kind:
            raise table.error(
                f"{header!r} cannot be read as {kind} for {named}, which gives the other kind. "
                "Correct --kind, or keep one method's rows with --model.",
                table.rows[0],
            )
        return named
    if kind == "pvalue" and _has_meme_ties(values):
        return "MEME"
    laid_out = method_of_layout(table)
    return laid_out if laid_out and _kind_of(laid_out) == kind else None


def _kind_of(method: str) -> Kind:
    return "posterior" if method in ("FUBAR", "B-STILL") else "pvalue"


def _has_meme_ties(p_values: Floats) -> bool:
    """MEME gives 2/3 to many sites, and nothing between that and 1."""
    tied = np.abs(p_values - 2 / 3) < 0.004
    return bool(tied.sum() >= 3 and not ((p_values > 2 / 3) & (p_values < 1) & ~tied).any())
