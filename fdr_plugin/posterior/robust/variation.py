"""Site likelihoods under one hypothesis of how rates vary, at one neutral rate."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats
from .prior import OMEGAS, RateHypothesis, RobustPrior
from .table import RateTable
from .weights import free_weights

_RATES = 2.0 ** (np.arange(-10, 9) / 2)
_LEAST_WEIGHT = 1e-5
# Lower log-likelihoods than this, below a site's best, would be lost in single precision.
_LEAST_LOG = -36


@dataclass(frozen=True, eq=False)
class RateClasses:
    """Rates relative to the gene's neutral rate."""

    synonymous: Floats
    nonsynonymous: Floats
    """Rates x OMEGAS; for noncoding DNA, which has no omegas, one column."""
    weights: Floats
    positive: Bools

    @property
    def omegas(self) -> Floats:
        return self.nonsynonymous / self.synonymous[:, None]


@cache
def rate_classes(hypothesis: RateHypothesis, prior: RobustPrior) -> RateClasses:
    match hypothesis.variation:
        case "none":
            rates, weights = np.ones(1), np.ones(1)
        case "both":
            weights = gamma_weights(hypothesis.shape, _RATES)
            rates, weights = _RATES[weights > _LEAST_WEIGHT], weights[weights > _LEAST_WEIGHT]
        case "synonymous":
            rates, weights = _quarter_means(hypothesis.shape), np.full(4, 1 / 4)
        case "runs":
            rates = np.array([1, prior.slow_rate])
            weights = np.array([1 - prior.slow_share, prior.slow_share])
        case "noncoding":
            return _noncoding(hypothesis.shape, prior)
    neutral = rates if hypothesis.variation == "both" else np.ones(len(rates))
    nonsynonymous = np.outer(neutral, OMEGAS)
    # Faster than neutral, and faster than the site's own synonymous changes.
    positive = (OMEGAS > 1) & (nonsynonymous > rates[:, None])
    return RateClasses(rates, nonsynonymous, weights, positive)


def _noncoding(shape: float, prior: RobustPrior) -> RateClasses:
    """One base of a triplet gives its synonymous rate, and the other two its nonsynonymous one."""
    rates = _RATES[::2]
    one, two = (gamma_weights(n * prior.base_shape, rates / _RATES[:, None]) for n in (1, 2))
    weights = (one.T * gamma_weights(shape, _RATES)) @ two
    rows, columns = np.nonzero(weights > _LEAST_WEIGHT)
    nowhere = np.zeros((len(rows), 1), dtype=bool)
    return RateClasses(rates[rows], rates[columns, None], weights[rows, columns], nowhere)


def gamma_weights(shape: float, rates: Floats) -> Floats:
    """Weights of rates that are even in log along the last axis, for a mean of 1."""
    weights = np.exp(shape * (np.log(rates) - rates))
    weights[..., 0] /= 1 - (rates[..., 0] / rates[..., 1]) ** shape  # For all lower rates too.
    return weights / weights.sum(axis=-1, keepdims=True)


def _quarter_means(shape: float) -> Floats:
    """Yang's discrete gamma, by summation: importing SciPy costs more than the posterior."""
    rates = np.geomspace(1e-4, 30, 400)
    weights = gamma_weights(shape, rates)
    return 4 * np.diff(
        np.interp(np.linspace(0, 1, 5), weights.cumsum(), (weights * rates).cumsum())
    )


class Variant:
    """A hypothesis at a neutral rate, which is `scale` in the table's unit."""

    def __init__(
        self, table: RateTable, hypothesis: RateHypothesis, scale: float, prior: RobustPrior
    ) -> None:
        self.hypothesis, self.scale = hypothesis, scale
        self.classes = classes = rate_classes(hypothesis, prior)
        logs = table.at(scale * classes.synonymous, scale * classes.nonsynonymous)
        peaks = logs.max(axis=(0, 1))
        logs -= peaks
        self._joint = np.exp(np.maximum(logs, _LEAST_LOG, out=logs), out=logs)
        """Rates x omegas x sites."""
        self.offset = float(peaks.sum(dtype=float))
        """What the log-likelihood has beside `likelihoods`."""
        self._weights = classes.weights.astype("f4")[:, None]
        if hypothesis.variation == "runs":
            self._join_neighbours(prior)
        self.likelihoods = self.weighted(np.ones(1))
        """Omegas x sites, averaged over rates."""

    def weighted(self, quantity: Floats | Bools) -> Reals:
        """`likelihoods`, with each rate and omega multiplied by a quantity."""
        factors = np.broadcast_to(quantity, self._joint.shape[:2]).astype("f4") * self._weights
        return np.asarray((factors.T[:, None] @ self._joint.swapaxes(0, 1))[:, 0])

    def _join_neighbours(self, prior: RobustPrior) -> None:
        """Weigh each site's two rates by what the other sites say of it."""
        omega_weights, _ = free_weights(self.weighted(np.ones(1)), prior)
        usual, slow = (omega_weights @ self._joint).astype(float)
        start = prior.slow_share / (1 - prior.slow_share)
        forward, backward = (
            _odds_along(slow[::way] / usual[::way], prior)[::way] for way in (1, -1)
        )
        odds = forward * backward / start
        exact, apart = ((usual + slow * each) / (1 + each) for each in (forward, odds))
        self.offset += float(np.log(exact / apart).sum())
        self._joint[0] /= 1 + odds
        self._joint[1] *= odds / (1 + odds)
        self._weights = np.ones_like(self._weights)


def _odds_along(ratios: Floats, prior: RobustPrior) -> Floats:
    """Each site's odds of lying in a slow run, given the likelihood ratios of those before it."""
    odds = prior.slow_share / (1 - prior.slow_share)
    leave = 1 / prior.run_codons
    enter, found = leave * odds, []
    for ratio in ratios.tolist():
        found.append(odds)
        odds *= ratio
        odds = (odds * (1 - leave) + enter) / (odds * leave + 1 - enter)
    return np.array(found)
