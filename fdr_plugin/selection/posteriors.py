"""Rules on posterior probabilities (Guindon, Black and Rodrigo 2006)."""

import math

import numpy as np

from ..core.arrays import Bools, Floats
from .level import within_level

_EXACT_INTERVAL_UP_TO = 2000
_TAIL = 0.025
_NORMAL_QUANTILE = 1.959964


def local_fdr(posteriors: Floats) -> Floats:
    """Each site's chance of being false, rounded so that float noise cannot break a tie."""
    chances = 1.0 - posteriors
    return np.round(chances, 12, out=chances)


def direct_q_values(posteriors: Floats) -> Floats:
    """For each site, the mean local FDR over the sites that are at least as strong."""
    chances = local_fdr(posteriors)
    order = np.argsort(chances)
    ranked = chances[order]
    means = np.cumsum(ranked)
    means /= np.arange(1, len(means) + 1)
    # Means only rise, so a minimum taken from the far end gives each tie its last member's mean.
    means[:-1][ranked[:-1] == ranked[1:]] = np.inf
    np.minimum.accumulate(means[::-1], out=means[::-1])
    chances[order] = means
    return chances


def direct_rule(posteriors: Floats, alpha: float) -> tuple[Bools, Floats]:
    """The largest list whose expected share of false sites is at most alpha, and the q-values."""
    q_values = direct_q_values(posteriors)
    return within_level(q_values, alpha), q_values


def above_threshold(posteriors: Floats, threshold: float) -> Bools:
    """The sites whose posterior exceeds a fixed cut."""
    return local_fdr(posteriors) < round(1 - threshold, 12)


def share_with(posterior: float, listed: Floats) -> float:
    """The expected share of false sites in a list with one more site of this posterior."""
    return float(local_fdr(np.append(listed, posterior)).mean())


def has_room_for(posterior: float, listed: Floats, alpha: float) -> bool:
    """Whether a list would still meet the level with one more site of this posterior."""
    return bool(within_level(np.array([share_with(posterior, listed)]), alpha)[0])


def false_count_interval(chances: Floats) -> tuple[int, int]:
    """The central 95% interval for the number of false sites, taking sites as independent."""
    chances = chances[chances > 0]
    if len(chances) > _EXACT_INTERVAL_UP_TO:
        return _large_count_interval(chances)
    mass = np.ones(1)
    for chance in chances.tolist():
        mass = np.convolve(mass, (1 - chance, chance)).astype(np.float64, copy=False)
    low, high = np.searchsorted(np.cumsum(mass), (_TAIL - 1e-12, 1 - _TAIL - 1e-12))
    return int(low), int(high)


def _large_count_interval(chances: Floats) -> tuple[int, int]:
    # The Cornish-Fisher expansion: a normal quantile, corrected for skew.
    spread = chances * (1 - chances)
    mean, variance = float(chances.sum()), float(spread.sum())
    if variance < _TAIL / 2:
        return round(mean), round(mean)
    centre = mean + float(spread @ (1 - 2 * chances)) / variance * (_NORMAL_QUANTILE**2 - 1) / 6
    reach = _NORMAL_QUANTILE * math.sqrt(variance)
    low = min(round(centre - reach), math.floor(mean))
    return max(low, 0), min(round(centre + reach), len(chances))
