"""What a list is expected to get wrong, and what other rules would have listed."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..evidence.decision import Decision, Exactness
from ..evidence.sites import SiteEvidence
from .family import family_size
from .posteriors import above_threshold, direct_rule, false_count_interval, local_fdr

USUAL_THRESHOLD = 0.95


@dataclass(frozen=True, kw_only=True)
class Estimates:
    expected_false: float | None
    expected_false_interval: tuple[int, int] | None = None
    expected_missed: float | None = None
    exactness: Exactness


@dataclass(frozen=True, kw_only=True)
class RuleCounts:
    """The number of sites that two plain rules list from one kind of posterior."""

    posterior_type: str
    above_0_95: int
    dp: int


def estimate(evidence: SiteEvidence, decision: Decision) -> Estimates:
    selected = np.asarray(decision.selected, dtype=np.bool_)
    exactness = decision.exactness or ("exact" if evidence.complete else "lower bound")
    listed = evidence.values[selected]
    if evidence.kind == "pvalue":
        # pi0 m t: the number of true nulls expected at or below the largest listed p-value.
        size = family_size(evidence)
        false = decision.details.get("pi0", 1.0) * (size or 0) * float(listed.max(initial=0.0))
        expected = None if size is None else min(false, float(len(listed)))
        return Estimates(expected_false=expected, exactness=exactness)
    chances = local_fdr(listed)
    return Estimates(
        expected_false=float(chances.sum()),
        expected_false_interval=false_count_interval(chances),
        expected_missed=float(evidence.values[~selected].sum()) if evidence.complete else None,
        exactness=exactness,
    )


def compare(evidence: SiteEvidence, alpha: float) -> list[RuleCounts]:
    """The plain rules on each posterior at hand, with the one that was used last."""
    at_hand = evidence.posteriors
    return [_counts(name, values[~np.isnan(values)], alpha) for name, values in at_hand.items()]


def _counts(name: str, posteriors: Floats, alpha: float) -> RuleCounts:
    return RuleCounts(
        posterior_type=name,
        above_0_95=int(above_threshold(posteriors, USUAL_THRESHOLD).sum()),
        dp=int(direct_rule(posteriors, alpha)[0].sum()),
    )
