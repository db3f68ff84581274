"""Site log-likelihoods between the rates at which they were computed."""

import numpy as np

from ..core.arrays import Floats


class Interpolator:
    """Each gap between knots gets the curve through its four nearest knots."""

    def __init__(self, knots: Floats) -> None:
        self._knots = knots
        first = np.clip(np.arange(len(knots) + 1) - 2, 0, len(knots) - 4)
        near = first[:, None] + np.arange(4)
        self._curves = np.linalg.solve(_terms(knots)[near], np.eye(len(knots))[near])

    def weights(self, rates: Floats) -> Floats:
        """Rates x knots: what the knots' values are multiplied by. Past the last, it is flat."""
        rates = np.minimum(rates, self._knots[-1])
        return (_terms(rates)[:, None] @ self._curves[self._knots.searchsorted(rates)])[:, 0]


def _terms(rates: Floats) -> Floats:
    # n log(rate) - c rate is exact while changes are rare; the root allows for saturation.
    terms = np.ones((len(rates), 4))
    terms[:, 1], terms[:, 2], terms[:, 3] = np.log(rates), np.sqrt(rates), rates
    return terms
