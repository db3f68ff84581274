"""Finds the hypotheses, neutral rates and candidates for selection that are worth averaging over.

The neutral rate is integrated out, under a flat prior on its log. Were it held at its estimate, a
chance shortage of synonymous changes would pass for selection.
"""

from dataclasses import dataclass

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats
from .prior import OMEGAS, RateHypothesis, RobustPrior
from .table import RateTable
from .variation import Variant
from .weights import Candidates, free_weights, integrate_weights

# The log of the neutral rate is summed over in steps of this many standard errors.
_STEP = 1.7
_LOG_SCALE_LIMIT = 1.6
# With every weight free, a variant this far below the best is not rescued by any candidate.
_HOPELESS = 9.0


@dataclass(frozen=True, eq=False)
class Weighed:
    variant: Variant
    candidates: Candidates
    log_joint: Floats
    """Of each candidate and the data."""

    def means(self, quantity: Floats | Bools, wanted: Bools | slice = slice(None)) -> Reals:
        """Candidates x sites: the expectation of a rates x omegas quantity."""
        weights, variant = self.candidates.weights[wanted].astype("f4"), self.variant
        return (weights @ variant.weighted(quantity)) / (weights @ variant.likelihoods)


@dataclass(frozen=True, eq=False)
class _Tried:
    variant: Variant
    weights: Floats
    height: float


def weigh(table: RateTable, prior: RobustPrior) -> list[Weighed]:
    step = _STEP * _scale_error(table)
    tried: list[_Tried] = []
    for hypothesis in prior.rates:
        best = max((each.height for each in tried), default=-np.inf)
        tried += _along_scales(table, hypothesis, step, best, prior)
    tried.sort(key=lambda each: -each.height)
    found, best = [], -np.inf
    for each in tried:
        if each.height < tried[0].height - _HOPELESS:
            break
        variant = each.variant
        candidates = integrate_weights(
            variant.likelihoods, each.weights, best - variant.offset, prior
        )
        if len(candidates.rows):
            evidence = candidates.log_evidence + variant.offset
            best = max(best, evidence.max())
            chances = variant.hypothesis.chance * candidates.chances
            found.append(Weighed(variant, candidates, evidence + np.log(chances)))
    return found


def _along_scales(
    table: RateTable, hypothesis: RateHypothesis, step: float, best: float, prior: RobustPrior
) -> list[_Tried]:
    """Walk from the table's unit over the top, and on until both ends are hopeless."""
    tried: dict[int, _Tried] = {}
    reach = max(int(_LOG_SCALE_LIMIT / step), 1)
    wanted = [-1, 0, 1]
    while wanted:
        variants = [Variant(table, hypothesis, np.exp(at * step), prior) for at in wanted]
        weights, heights = free_weights(np.array([each.likelihoods for each in variants]), prior)
        for at, variant, guess, height in zip(wanted, variants, weights, heights, strict=True):
            tried[at] = _Tried(variant, guess, height + variant.offset)
        top = max(tried, key=lambda at: tried[at].height)
        best = max(best, tried[top].height)
        # Heights fall with the square of the distance, so a neighbour's is known well enough.
        open_ends = [
            at + way
            for at, each in tried.items()
            for way in (-1, 1)
            if at == top or each.height - _STEP**2 * abs(at + way / 2 - top) > best - _HOPELESS
        ]
        wanted = sorted({at for at in open_ends if at not in tried and abs(at) <= reach})
    return [each for each in tried.values() if each.height > best - _HOPELESS]


def _scale_error(table: RateTable) -> float:
    """Of the log of the neutral rate: about 1 / sqrt(synonymous changes)."""
    step = 0.3
    logs = table.at(np.exp([-step, 0, step]), np.tile(OMEGAS, (3, 1))).astype(float)
    low, middle, high = np.logaddexp.reduce(logs, axis=1).sum(axis=1)
    return float(max((2 * middle - low - high) / step**2, 4) ** -0.5)
