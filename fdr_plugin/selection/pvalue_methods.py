"""The methods for p-values, and the evidence that each must refuse."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..core.arrays import Floats
from ..errors import InputError
from ..evidence.decision import Decision
from ..evidence.sites import SiteEvidence
from ..options import RuleOptions
from . import pvalues
from .family import family_size
from .level import within_level


def adjusted(
    adjust: Callable[[Floats, int], Floats], evidence: SiteEvidence, options: RuleOptions
) -> Decision:
    n_tests = family_size(evidence)
    if n_tests is None:
        raise InputError(
            f"{evidence.label}: lists only some of the sites, and adjusting p-values needs the "
            "number that were tested; give it with --tests N"
        )
    decision = _at_level(evidence, adjust(evidence.values, n_tests), options.alpha)
    if evidence.complete:
        return decision
    note = (
        f"The list is a lower bound: the input has {len(evidence.values)} of {n_tests} p-values, "
        "and the rest count as 1."
    )
    return replace(decision, notes=(note,))


def k_fwer(evidence: SiteEvidence, options: RuleOptions) -> Decision:
    k = options.false_sites_allowed
    return replace(adjusted(partial(pvalues.k_fwer, k=k), evidence, options), details={"k": k})


def storey(evidence: SiteEvidence, options: RuleOptions) -> Decision:
    p_values = evidence.values
    if not evidence.complete:
        raise InputError(
            f"{evidence.label}: Storey's method needs every site's p-value, and this input leaves "
            "some out; use --method bh"
        )
    if evidence.discrete or pvalues.is_heavily_tied(p_values):
        raise InputError(
            f"{evidence.label}: Storey's method needs p-values that are uniform under the null, "
            "and these are discrete or heavily tied; use --method bh"
        )
    pi0 = pvalues.storey_pi0(p_values)
    return replace(
        _at_level(evidence, pvalues.storey_q_values(p_values, pi0), options.alpha),
        local_fdr=pvalues.storey_local_fdr(p_values, pi0),
        details={"pi0": pi0, "lambda": pvalues.STOREY_LAMBDA},
    )


def _at_level(evidence: SiteEvidence, q_values: Floats, alpha: float) -> Decision:
    selected = within_level(q_values, alpha)
    threshold = float(evidence.values[selected].max()) if selected.any() else None
    return Decision(selected=selected, q_values=q_values, threshold=threshold)
