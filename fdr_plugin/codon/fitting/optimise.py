"""Limited-memory BFGS from a given curvature, over bounded parameters written as angles.

SciPy's L-BFGS-B takes no starting curvature, and importing it costs as much as a small fit.
"""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from ...core.arrays import Floats
from ..models import Parameter

Objective = Callable[[Floats], tuple[float, Floats]]
Preconditioner = Callable[[Floats], Floats]
"""Multiplies a gradient by an estimate of the inverse curvature."""

# By the square root of a length, per site: 4 if every change were seen, 2 on an empty branch.
BRANCH_CURVATURE = 2.8

_MEMORY = 40
_RENEWAL = 15
_LONGEST_STEP = 0.25
_MOST_ITERATIONS = 1000
_MOST_BACKTRACKS = 12
# A climb has levelled off once its last and its predicted gain add up to less than this.
_LEVELLED_OFF = 1e-3


class Angles:
    """Writes a bounded value as low + (high - low) sin^2, so that the search has no bounds.

    Near a bound this is a square root, which also evens out the curvature of counts and shares.
    """

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self._logarithmic = np.array([parameter.logarithmic for parameter in parameters], bool)
        self._low = self._straighten(np.array([parameter.low for parameter in parameters]))
        high = self._straighten(np.array([parameter.high for parameter in parameters]))
        self._span = high - self._low

    def _straighten(self, values: Floats) -> Floats:
        return np.log(values, out=values.astype(float), where=self._logarithmic)

    def of(self, values: Floats) -> Floats:
        share = (self._straighten(values) - self._low) / self._span
        return np.arcsin(np.sqrt(np.clip(share, 0, 1)))

    def values(self, angles: Floats) -> Floats:
        straight = self._low + self._span * np.sin(angles) ** 2
        return np.exp(straight, out=straight, where=self._logarithmic)

    def slopes(self, angles: Floats) -> Floats:
        """Of the values, by the angles."""
        slopes: Floats = self._span * np.sin(2 * angles)
        return slopes * np.where(self._logarithmic, self.values(angles), 1)


def maximise(
    objective: Objective,
    start: Floats,
    precondition_at: Callable[[Floats], Preconditioner],
    tolerance: float,
    to_beat: float,
    noise: float = 0,
) -> tuple[Floats, float]:
    """Climb until both the last gain and the predicted one are within the tolerance.

    A climb that levels off below `to_beat` is given up. A gain within the values' relative `noise`
    is taken from the gradients, which single precision gets far more exactly.
    """
    point = start
    value, gradient = objective(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
    gain = np.inf
    for iteration in range(_MOST_ITERATIONS):
        if iteration % _RENEWAL == 0:
            precondition = precondition_at(point)
        direction = _direction(gradient, history, precondition)
        slope = float(direction @ gradient)
        if slope < tolerance and (gain < 10 * tolerance or slope < tolerance / 100):
            break
        if value + 30 * (slope + gain) < to_beat - 0.1:
            break
        if slope + gain < _LEVELLED_OFF and value + slope < to_beat:
            break
        length = min(1.0, _LONGEST_STEP / np.abs(direction).max())
        for _ in range(_MOST_BACKTRACKS):
            new_value, new_gradient = objective(point + length * direction)
            gain = new_value - value
            by_slopes = length * (slope + float(direction @ new_gradient)) / 2
            if abs(gain - by_slopes) < noise * abs(value):
                gain = by_slopes
            if gain > 1e-4 * length * slope:
                break
            parabola = 0.5 * length * slope / (length * slope - gain)
            length *= parabola if 0.1 < parabola < 0.5 else 0.1
        else:
            if not history:
                break
            history.clear()
            continue
        step, turn = length * direction, gradient - new_gradient
        # Where the surface is flat or convex, remember a gentle curve, so that steps lengthen.
        shortfall = 0.2 * length**2 * slope - float(step @ turn)
        if shortfall > 0:
            expected = length * gradient
            turn = turn + (expected - turn) * shortfall / float(step @ (expected - turn))
        history.append((step, turn, 1 / float(step @ turn)))
        point, value, gradient = point + step, new_value, new_gradient
    return point, value


def _direction(
    gradient: Floats, history: deque[tuple[Floats, Floats, float]], precondition: Preconditioner
) -> Floats:
    shares = []
    for step, turn, inverse in reversed(history):
        shares.append(inverse * (step @ gradient))
        gradient = gradient - shares[-1] * turn
    direction = precondition(gradient)
    for (step, turn, inverse), share in zip(history, reversed(shares), strict=True):
        direction += (share - inverse * (turn @ direction)) * step
    return direction


def site_scores(by_pattern: Callable[[Floats], Floats], angles: Floats, step: float) -> Floats:
    """Roughly, the slope of each pattern's log-likelihood by each angle."""
    here = by_pattern(angles)
    moved = [by_pattern(angles + step * unit) for unit in np.eye(len(angles))]
    return (np.array(moved) - here) / step


def inverse_information(scores: Floats, counts: Floats, angles: Floats) -> Floats:
    """The inverse curvature that the spread of the sites' scores implies."""
    information = (scores * counts) @ scores.T
    # On a bound the scores vanish, and the curvature is the pull against the bound instead.
    pull = np.abs(2 * (scores @ counts) / np.tan(2 * angles + 1e-12))
    return np.linalg.inv(information + np.diag(pull + 1))
