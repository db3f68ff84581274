"""The mean of gamma-distributed site rates, estimated again for each shape.

A fit with equal rates misses repeated changes at fast sites. Its long branches come out too short,
and every omega then looks too high. So the mean is only ever raised.
"""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats
from .prior import RateHypothesis
from .weights import free_weights

_LOG_MEANS = np.array([-0.15, 0.075, 0.3])
_LOG_LIMITS = (0, 0.6)
# The prior spread of the log mean, so that a gene with few changes stays near its fit.
_SPREAD = 0.2


def mean_rates(hypotheses: Sequence[RateHypothesis], by_rate: Floats, counts: Floats) -> Floats:
    """From rates x omegas x patterns likelihoods, with every omega's weight free."""
    gammas = [[each.weights(mean) for mean in np.exp(_LOG_MEANS)] for each in hypotheses]
    _, heights = free_weights(np.tensordot(gammas, by_rate, 1), counts)
    heights -= (_LOG_MEANS / _SPREAD) ** 2 / 2
    bend, slope, _ = np.polyfit(_LOG_MEANS, heights.T, 2)
    return np.exp(np.clip(slope / np.maximum(-2 * bend, _SPREAD**-2), *_LOG_LIMITS))
