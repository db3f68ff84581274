"""Why a site with many replacements, which BEB may list, need not be selected."""

from dataclasses import replace

import numpy as np

from ...codon.fitted_process import FittedProcess
from ...core.arrays import Bools, Floats
from .from_fit import site_log_likelihoods

_TERMS = {"CpG": {"CpG": 0.0}, "a double change": {"double": -20.0, "triple": -20.0}}
_SYNONYMOUS, _NONSYNONYMOUS = np.ones(2), np.array([1.0, 4.0])
# A part of the process matters to a site if it lowers the log odds of selection by this much.
_NOTABLE = 0.5
_FAST = 1.3


def doubts(
    fitted: FittedProcess, synonymous: Floats, nonsynonymous: Floats
) -> dict[str, list[int]]:
    """The sites, from 1, under the first reason that applies to them."""
    contenders = nonsynonymous > 1
    masked = fitted.data.in_masks
    reasons: dict[str, Bools] = {}
    if contenders.any():
        few = fitted.only(contenders)
        as_fitted = _log_odds(few)
        for reason, held in _TERMS.items():
            without = replace(few, process=few.process.holding(held))
            reasons[reason] = _log_odds(without) - as_fitted > _NOTABLE
    reasons |= {"a fast site": contenders & (synonymous > _FAST), "masked codons": masked}
    found, unexplained = {}, np.ones(len(masked), dtype=bool)
    for reason, applies in reasons.items():
        if (applies & unexplained).any():
            found[reason] = (np.flatnonzero(applies & unexplained) + 1).tolist()
        unexplained &= ~applies
    return found


def _log_odds(fitted: FittedProcess) -> Floats:
    neutral, selected = site_log_likelihoods(fitted, _SYNONYMOUS, _NONSYNONYMOUS)
    return np.asarray(selected - neutral)
