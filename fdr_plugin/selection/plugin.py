"""Registers the built-in selection methods."""

from collections.abc import Callable
from functools import partial

from ..core.evidence import Kind, SiteEvidence
from ..core.options import Options
from ..hookspecs import Decision, Method, hookimpl
from . import posterior_methods, pvalue_methods, pvalues
from .pvalue_methods import adjusted

_Table = dict[str, tuple[str, Callable[[SiteEvidence, Options], Decision]]]

_FOR_POSTERIORS: _Table = {
    "dp": (
        "direct rule: the longest list with FDR at most alpha",
        posterior_methods.direct,
    ),
    "threshold": (
        "a fixed cut on the posterior, for comparison",
        posterior_methods.fixed_threshold,
    ),
}
_FOR_P_VALUES: _Table = {
    "bh": ("Benjamini-Hochberg: FDR at most alpha", partial(adjusted, pvalues.benjamini_hochberg)),
    "by": (
        "Benjamini-Yekutieli: FDR at most alpha under any dependence",
        partial(adjusted, pvalues.benjamini_yekutieli),
    ),
    "storey": (
        "Storey: estimated FDR at most alpha, given the share of nulls",
        pvalue_methods.storey,
    ),
    "holm": ("Holm: chance of any false site at most alpha", partial(adjusted, pvalues.holm)),
    "bonferroni": (
        "Bonferroni: chance of any false site at most alpha",
        partial(adjusted, pvalues.bonferroni),
    ),
    "kfwer": ("k-FWER: chance of more than k false sites at most alpha", pvalue_methods.k_fwer),
}
_METHODS: dict[Kind, _Table] = {"posterior": _FOR_POSTERIORS, "pvalue": _FOR_P_VALUES}

ARRAY_METHODS = (*_FOR_POSTERIORS, *_FOR_P_VALUES)
"""The methods that need a fit's values only, and not its model."""


@hookimpl
def fdr_methods() -> list[Method]:
    return [
        Method(name=name, description=description, kind=kind, decide=decide)
        for kind, methods in _METHODS.items()
        for name, (description, decide) in methods.items()
    ]
