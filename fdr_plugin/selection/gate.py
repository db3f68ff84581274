"""Makes a list from NEB posteriors wait for the gene's own test.

NEB treats the fitted positive class as certain, so it can list sites in a gene that has none.
"""

from dataclasses import replace

import numpy as np

from ..evidence.decision import Decision
from ..evidence.sites import SiteEvidence

_UNTESTED = (
    "NEB posteriors take the fitted positive class as certain, and there is no test of the gene "
    "here. In a gene without positive selection such a list is often wholly false: add the null "
    "fit to the inputs, or use BEB."
)


def is_blocked(evidence: SiteEvidence, alpha: float) -> bool:
    """Whether the gene's test forbids any list."""
    test = evidence.lrt
    return evidence.posterior_type == "neb" and test is not None and not test.p_value <= alpha


def gated(decision: Decision, evidence: SiteEvidence, alpha: float) -> Decision:
    if evidence.posterior_type != "neb":
        return decision
    test = evidence.lrt
    if test is None:
        return replace(decision, notes=(*decision.notes, _UNTESTED))
    if decision.q_values is not None:
        # The lowest level at which a site is listed, so q <= alpha gives the list at any alpha.
        decision = replace(decision, q_values=np.maximum(decision.q_values, test.p_value))
    if not is_blocked(evidence, alpha):
        return decision
    note = (
        f"No site is listed: a list from NEB needs the gene's test to pass, and against "
        f"{test.null_model} it gives p = {test.p_value:.3g}, above alpha {alpha:g}."
    )
    nothing = np.zeros(len(evidence.values), dtype=np.bool_)
    return replace(decision, selected=nothing, threshold=None, exactness="exact", notes=(note,))
