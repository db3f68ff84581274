"""The methods for posteriors, and what each can claim from incomplete or rounded values."""

import numpy as np

from ..core.arrays import Bools, Floats
from ..evidence.decision import Decision, Exactness
from ..evidence.sites import SiteEvidence
from ..options import RuleOptions
from .posteriors import above_threshold, direct_q_values, direct_rule, has_room_for, share_with

_NOTES: dict[Exactness, tuple[str, ...]] = {
    "exact": (),
    "lower bound": (
        "The list is a lower bound: the input leaves sites out, and some of them might belong in "
        "it. For the whole list, give every site's posterior (for codeml, the rst file).",
    ),
    "to rounding": (
        "The list is exact only to rounding: with more decimals in the input, the sites nearest "
        "the cut could fall on its other side.",
    ),
}


def direct(evidence: SiteEvidence, options: RuleOptions) -> Decision:
    values, alpha = evidence.values, options.alpha
    selected, q_values = direct_rule(values, alpha)
    exactness: Exactness = "exact"
    if not evidence.complete and not _proves_where_it_stops(evidence, selected, alpha):
        exactness = "lower bound"
    elif evidence.rounding and _is_near_level(evidence, selected, q_values, alpha):
        exactness = "to rounding"
    return Decision(
        selected=selected,
        q_values=q_values,
        threshold=float(values[selected].min()) if selected.any() else None,
        exactness=exactness,
        notes=exactness_notes(evidence, exactness),
    )


def fixed_threshold(evidence: SiteEvidence, options: RuleOptions) -> Decision:
    cut = options.fixed_cut
    bound = evidence.unlisted_at_most
    exactness: Exactness = "exact"
    if not evidence.complete and (bound is None or bound > cut):
        exactness = "lower bound"
    elif (np.abs(evidence.values - cut) < evidence.rounding).any():
        exactness = "to rounding"
    return Decision(
        selected=above_threshold(evidence.values, cut),
        q_values=direct_q_values(evidence.values),
        threshold=cut,
        exactness=exactness,
        notes=exactness_notes(evidence, exactness),
    )


def _proves_where_it_stops(evidence: SiteEvidence, selected: Bools, alpha: float) -> bool:
    """Whether even the strongest site that could be left over would be refused."""
    bound = evidence.unlisted_at_most
    listed = evidence.values[selected]
    if bound is None or (listed < bound).any():
        return False
    return not has_room_for(evidence.values[~selected].max(initial=bound), listed, alpha)


def _is_near_level(evidence: SiteEvidence, selected: Bools, q_values: Floats, alpha: float) -> bool:
    # A q-value is a mean of the values, so rounding moves it no further than it moves them.
    last_in = q_values[selected].max(initial=-np.inf)
    first_out = np.inf
    if not selected.all():
        # More decimals may part tied sites, so take the strongest of the rest alone.
        first_out = share_with(evidence.values[~selected].max(), evidence.values[selected])
    return bool(min(alpha - last_in, first_out - alpha) < evidence.rounding)


def exactness_notes(evidence: SiteEvidence, exactness: Exactness) -> tuple[str, ...]:
    if exactness == "exact" and not evidence.complete:
        return ("The list is exact: the input leaves sites out, but none of them could join it.",)
    return _NOTES[exactness]
