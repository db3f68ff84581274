"""The ways of explaining a gene's site likelihoods that are worth averaging over."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats
from . import prior
from .mean_rate import mean_rates
from .prior import RateHypothesis, Variation
from .table import RateTable
from .weights import Candidates, integrate_weights

# A free mean synonymous rate is tried at these multiples of the standard error of its log.
_SCALE_STEPS = (0, 1.25, -1.25, 2.5, -2.5)
# A hypothesis this far below the best in log probability is not rescued by another scale.
_HOPELESS = 10.0
_VARYING: tuple[Variation, ...] = ("both", "synonymous")


def site_omegas(variation: Variation) -> Floats:
    """Rates x omegas: a site's nonsynonymous rate over its own synonymous rate."""
    divisors = prior.RATES if variation == "synonymous" else np.ones(len(prior.RATES))
    return prior.OMEGAS / divisors[:, None]


@dataclass(frozen=True, eq=False)
class RateFit:
    """One hypothesis about rates, at one scale, with its candidates for selection."""

    hypothesis: RateHypothesis
    scale: float
    """What prior.RATES are multiplied by, to give rates in the table's unit."""
    rate_weights: Floats
    candidates: Candidates
    log_joint: Floats
    """Of each candidate and the data."""
    likelihoods: Floats
    """Omegas x patterns, averaged over rates."""
    by_rate: Floats
    """Rates x omegas x patterns."""

    def expect(self, quantity: Floats, support: Floats) -> Floats:
        """Each pattern's expectation of a rates x omegas quantity, summed over the candidates.

        `support` has one row of candidate weights for each sum that is wanted.
        """
        factors = self.rate_weights[:, None] * quantity
        weighted = np.einsum("ro,rop->op", factors, self.by_rate)
        used = support.any(axis=0)
        weights = self.candidates.weights[used]
        return support[:, used] @ ((weights @ weighted) / (weights @ self.likelihoods))


def explain(table: RateTable, counts: Floats, *, for_study: bool) -> list[RateFit]:
    """`counts` has the number of sites behind each of the table's.

    A study has its own prior, and integrates the mean synonymous rate out.
    """
    found: list[RateFit] = []
    hypotheses, best = list(prior.RATE_HYPOTHESES), -np.inf
    cubes = _Cubes(table)
    weights = _rate_weights(cubes, counts)
    scales = np.exp(_scale_error(table, counts) * np.array(_SCALE_STEPS)) if for_study else [1.0]
    selection = prior.SELECTION.study_prior if for_study else prior.SELECTION.prior
    for scale in scales:
        for hypothesis in hypotheses:
            by_rate, shares = cubes.at(hypothesis.variation, scale), weights[hypothesis]
            likelihoods = np.tensordot(shares, by_rate, 1)
            candidates = integrate_weights(likelihoods, counts, best)
            if len(candidates.rows):
                best = max(best, candidates.log_evidence.max())
                chances = hypothesis.prior * selection[candidates.rows]
                joint = candidates.log_evidence + np.log(chances)
                found.append(
                    RateFit(hypothesis, scale, shares, candidates, joint, likelihoods, by_rate)
                )
        least = max(each.log_joint.max() for each in found) - _HOPELESS
        hypotheses = list({e.hypothesis: None for e in found if e.log_joint.max() > least})
    return found


class _Cubes:
    """Rates x omegas x patterns likelihoods, each built when a hypothesis first needs it."""

    def __init__(self, table: RateTable) -> None:
        self._table = table
        self._peak = table.log_likelihoods.max(axis=(0, 1))
        self._built: dict[tuple[bool, float], Floats] = {}

    def at(self, variation: Variation, scale: float) -> Floats:
        if (key := (variation == "synonymous", scale)) not in self._built:
            rates = scale * prior.RATES
            logs = self._table.at(rates, site_omegas(variation) * rates[:, None])
            self._built[key] = np.exp(np.clip(logs - self._peak, -200, 200))
        return self._built[key]


def _rate_weights(cubes: _Cubes, counts: Floats) -> dict[RateHypothesis, Floats]:
    means = dict.fromkeys(prior.RATE_HYPOTHESES, 1.0)
    for variation in _VARYING:
        gammas = [each for each in means if each.variation == variation]
        means.update(zip(gammas, mean_rates(gammas, cubes.at(variation, 1), counts), strict=True))
    return {hypothesis: hypothesis.weights(mean) for hypothesis, mean in means.items()}


def _scale_error(table: RateTable, counts: Floats) -> float:
    """Of the log of the mean synonymous rate: about 1 / sqrt(synonymous changes)."""
    step = 0.3
    logs = table.at(np.exp([-step, 0, step]), np.tile(prior.OMEGAS, (3, 1)))
    low, middle, high = np.logaddexp.reduce(logs, axis=1) @ counts
    return float(max((2 * middle - low - high) / step**2, 4) ** -0.5)
