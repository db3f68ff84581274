"""Where to start a fit, so that it ends at the highest maximum and not merely at a near one."""

from dataclasses import replace

import numpy as np

from ..models import Model
from .surface import Point, Problem
from .surrogate import Surrogate

_MOST_CLIMBED = 8
_MOST_STARTS = 3
# Maxima of the surrogate this close to its best may turn out the highest.
_CLOSE = 1.0
_FEWEST_SITES = 0.1
_LONE_OMEGAS = np.geomspace(3, 768, 9)


def starts(problem: Problem, model: Model, base: Point) -> list[Point]:
    """Promising points of a model, given the fit of a simpler one."""
    known = base.named_values
    points = [
        replace(base, model=model, values=model.values({**known, **start}))
        for start in model.starts
    ]
    if not model.branch_site:
        surrogate = Surrogate(problem, base)
        peaks = _distinct_peaks(surrogate, points)
        peaks += _lone_site_peaks(surrogate, points[0], known, peaks)
        points = [surrogate.with_lengths(peak) for peak in peaks]
    return [_off_bounds(point) for point in points]


def _distinct_peaks(surrogate: Surrogate, points: list[Point]) -> list[Point]:
    points = sorted(points, key=surrogate.height)[-_MOST_CLIMBED:]
    peaks = sorted(map(surrogate.climb, points), key=lambda peak: -peak.lnL)
    peaks = [_with_some_sites(peak, surrogate.n_sites) for peak in peaks]
    distinct: list[Point] = []
    for peak in peaks:
        if peak.lnL > peaks[0].lnL - _CLOSE and all(surrogate.parted(peak, p) for p in distinct):
            distinct.append(peak)
    return distinct[:_MOST_STARTS]


def _lone_site_peaks(
    surrogate: Surrogate, start: Point, known: dict[str, float], peaks: list[Point]
) -> list[Point]:
    """One odd site may earn a class of its own only once the branch lengths have moved too."""
    model = start.model
    if not {"selected", "w2"} <= set(model.names):
        return []
    most = model.mixture(*model.values({**known, "selected": 1, "w2": 1})).weights[-1]
    share = min(0.5 / surrogate.n_sites / max(most, 1e-9), 0.5)
    points = [
        replace(start, values=model.values({**known, "selected": share, "w2": omega}))
        for omega in _LONE_OMEGAS
    ]
    heights = [*map(surrogate.height, points), -np.inf]
    return [
        points[at]
        for at in range(1, len(points))
        if heights[at] > max(heights[at - 1] - 0.05, heights[at + 1], peaks[0].lnL - 0.35)
        and not any(0.4 < peak.values[-1] / _LONE_OMEGAS[at] < 2.5 for peak in peaks)
    ][-1:]


def _with_some_sites(peak: Point, n_sites: int) -> Point:
    """A class that the surrogate emptied may yet gain a little, but only near omega = 1."""
    named = peak.named_values
    if "selected" not in named or peak.mixture.weights[-1] * n_sites > _FEWEST_SITES:
        return peak
    return replace(peak, values=peak.model.values({**named, "selected": 0.005, "w2": 1.3}))


def _off_bounds(point: Point) -> Point:
    """An angle has no slope on a bound, so a climb that began there could not leave."""
    margins = np.array([parameter.margin for parameter in point.model.parameters])
    return replace(point, values=np.clip(point.values, margins[:, 0], margins[:, 1]))
