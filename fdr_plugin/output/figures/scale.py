"""What the axes of a figure mean, for Matplotlib and the report alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.masks import Mask
from ...selection.estimates import USUAL_THRESHOLD
lazy from ...selection.site_list import SiteList

_FWER_METHODS = ("holm", "bonferroni", "kfwer")
_USUAL_P_VALUE = 0.05


@dataclass(frozen=True, kw_only=True, eq=False)
class Scale:
    """Evidence as heights that rise with its strength."""

    positions: Ints
    length: int
    position_label: str
    heights: Floats
    height_label: str
    is_probability: bool
    is_log_p: bool
    cut: float | None
    cut_label: str
    usual: float | None
    """The height of the customary rule, where this scale has one."""
    usual_label: str
    q_label: str
    thresholds: list[float]
    """Of a bootstrap's replicates."""
    masked: tuple[Mask, ...]
    mask_lanes: list[int]
    """Masks that overlap are drawn in different lanes, counted from 0."""
    breakpoints: tuple[int, ...]


def scale_of(selection: SiteList) -> Scale:
    evidence, decision = selection.evidence, selection.decision
    positions = evidence.source_sites if evidence.sites is None else evidence.sites
    heights, label, cut = evidence.values, "Posterior probability of ω > 1", selection.threshold
    usual: float | None = USUAL_THRESHOLD
    if evidence.kind == "pvalue":
        # A p-value of 0 stands a step above the strongest other one.
        floor = heights[heights > 0].min(initial=1e-3) / 10 or 5e-324
        heights, label = -np.log10(np.maximum(heights, floor)), "\N{MINUS SIGN}log₁₀ p"
        cut = None if cut is None else float(-np.log10(max(cut, floor)))
        usual = float(-np.log10(_USUAL_P_VALUE))
    elif decision.details.get("statistic") == "log likelihood ratio":
        heights = np.asarray(decision.columns["log_likelihood_ratio"], dtype=np.float64)
        label, usual = "Log likelihood ratio", None
    is_fwer = selection.method.name in _FWER_METHODS
    rate = f"{'FWER' if is_fwer else 'FDR'} cut"
    return Scale(
        positions=positions,
        length=max(
            int(positions.max(initial=1)),
            evidence.n_tests or 0,
            evidence.details.get("residues", {}).get("n_columns", 0),
        ),
        position_label="Site, as the source numbered it"
        if evidence.sites is None
        else "Alignment column (codons)",
        heights=heights,
        height_label=label,
        is_probability=heights is evidence.values,
        is_log_p=evidence.kind == "pvalue",
        cut=cut,
        cut_label="Fixed cut" if selection.method.name == "threshold" else rate,
        usual=usual,
        usual_label="Unadjusted p = 0.05" if evidence.kind == "pvalue" else "Posterior 0.95",
        q_label="Adjusted p-value" if is_fwer else "Expected FDR (q-value)",
        thresholds=list(decision.details.get("thresholds", ())),
        masked=evidence.masked,
        mask_lanes=_lanes(evidence.masked),
        breakpoints=evidence.breakpoints,
    )


def _lanes(masks: Sequence[Mask]) -> list[int]:
    ends: dict[int, int] = {}
    lanes = [0] * len(masks)
    for index, mask in sorted(enumerate(masks), key=lambda pair: pair[1].first):
        lanes[index] = next((lane for lane, end in ends.items() if end < mask.first), len(ends))
        ends[lanes[index]] = mask.last
    return lanes
