"""Registers the built-in selection methods."""

from functools import partial

from . import posterior_methods, pvalue_methods, pvalues
from .method import Method, hookimpl
from .pvalue_methods import adjusted

_FDR = "Sites were selected at a false discovery rate of {alpha:g} by "
_FWER = "Sites were selected at a family-wise error rate of {alpha:g} by "
_on_posteriors = partial(Method, kind="posterior", options=(), needs_model=False)
_on_p_values = partial(Method, kind="pvalue", options=(), needs_model=False)


@hookimpl
def fdr_methods() -> list[Method]:
    return [
        _on_posteriors(
            name="dp",
            description="direct rule: the longest list with FDR at most alpha",
            decide=posterior_methods.direct,
            sentence=f"{_FDR}the direct posterior probability rule (Newton et al. 2004; Guindon et "
            "al. 2006), which takes the longest list whose mean posterior probability of error is "
            "at most that level",
        ),
        _on_posteriors(
            name="threshold",
            description="a fixed cut on the posterior, for comparison",
            decide=posterior_methods.fixed_threshold,
            sentence="Sites were selected where that probability exceeded {threshold}, a fixed cut "
            "that was not chosen to hold a false discovery rate",
            options=("threshold",),
        ),
        _on_p_values(
            name="bh",
            description="Benjamini-Hochberg: FDR at most alpha",
            decide=partial(adjusted, pvalues.benjamini_hochberg),
            sentence=f"{_FDR}the step-up procedure (Benjamini and Hochberg 1995)",
        ),
        _on_p_values(
            name="by",
            description="Benjamini-Yekutieli: FDR at most alpha under any dependence",
            decide=partial(adjusted, pvalues.benjamini_yekutieli),
            sentence=f"{_FDR}a step-up procedure for any dependence (Benjamini and Yekutieli 2001)",
        ),
        _on_p_values(
            name="storey",
            description="Storey: estimated FDR at most alpha, given the share of nulls",
            decide=pvalue_methods.storey,
            sentence=f"{_FDR}q-values that estimate the share of true nulls (Storey et al. 2004)",
        ),
        _on_p_values(
            name="holm",
            description="Holm: chance of any false site at most alpha",
            decide=partial(adjusted, pvalues.holm),
            sentence=f"{_FWER}the step-down Bonferroni procedure (Holm 1979)",
        ),
        _on_p_values(
            name="bonferroni",
            description="Bonferroni: chance of any false site at most alpha",
            decide=partial(adjusted, pvalues.bonferroni),
            sentence=f"{_FWER}the Bonferroni correction",
        ),
        _on_p_values(
            name="kfwer",
            description="k-FWER: chance of more than k false sites at most alpha",
            decide=pvalue_methods.k_fwer,
            sentence="Sites were selected so that the chance of more than {k} false sites was at "
            "most {alpha:g}, by a step-down procedure (Lehmann and Romano 2005)",
            options=("k",),
        ),
    ]
