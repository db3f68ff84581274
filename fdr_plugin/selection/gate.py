"""Makes a list wait for the gene's own test.

NEB and BEB take it as certain that the gene has a positive class, so they can list sites in a gene
that has none.
"""

from dataclasses import replace

import numpy as np

from ..evidence.decision import Decision
from ..evidence.sites import POSTERIOR_NAMES, SiteEvidence


def is_blocked(evidence: SiteEvidence, alpha: float) -> bool:
    """Whether the gene's test forbids any list."""
    return evidence.is_gated and _fails_test(evidence, alpha)


def is_disputed(evidence: SiteEvidence, decision: Decision, alpha: float) -> bool:
    """Whether BEB lists sites in a gene whose test finds no selection."""
    is_beb = evidence.posterior_type == "beb"
    return is_beb and _fails_test(evidence, alpha) and bool(np.any(decision.selected))


def gated(decision: Decision, evidence: SiteEvidence, alpha: float) -> Decision:
    test, name = evidence.lrt, POSTERIOR_NAMES.get(evidence.posterior_type or "")
    if test is None:
        note = (
            f"{name} posteriors take a positive class as certain, and there is no test of the gene "
            "here. In a gene without positive selection such a list is often wholly false: add the "
            "null fit to the inputs."
        )
        return replace(decision, notes=(*decision.notes, note)) if evidence.is_gated else decision
    outcome = f"against {test.null_model} it gives p = {test.p_value:.3g}, above alpha {alpha:g}"
    if not evidence.is_gated:
        if not is_disputed(evidence, decision, alpha):
            return decision
        note = (
            f"The gene's test disagrees with this BEB list, which may be wholly false: {outcome}."
        )
        return replace(decision, notes=(*decision.notes, note))
    if decision.q_values is not None:
        # The lowest level at which a site is listed, so q <= alpha gives the list at any alpha.
        decision = replace(decision, q_values=np.maximum(decision.q_values, test.p_value))
    if not is_blocked(evidence, alpha):
        return decision
    note = f"No site is listed: a list from {name} needs the gene's test to pass, and {outcome}."
    nothing = np.zeros(len(evidence.values), dtype=np.bool_)
    return replace(decision, selected=nothing, threshold=None, exactness="exact", notes=(note,))


def _fails_test(evidence: SiteEvidence, alpha: float) -> bool:
    return evidence.lrt is not None and not evidence.lrt.p_value <= alpha
