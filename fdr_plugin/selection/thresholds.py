"""The bootstrap's threshold, from replicates x sites scores whose true sites are known."""

from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from .level import within_level

_RESAMPLES = 50


class PooledThreshold:
    """The lowest threshold at which the false share, averaged over replicates, is within a level.

    A replicate with no list has a false share of 0. With no such threshold, it is `ceiling`.
    """

    def __init__(self, scores: Floats, positive: Bools, ceiling: float) -> None:
        ranked, shares = _false_shares(scores, positive)
        order = np.argsort(-ranked, axis=None, kind="stable")
        # As the threshold falls past a score, only that replicate's share changes.
        self._changes = np.diff(shares, axis=1, prepend=0).ravel()[order]
        self._replicate, self._count = order // scores.shape[1], len(scores)
        falling = ranked.ravel()[order]
        self._ends_tie = np.r_[falling[:-1] != falling[1:], True]
        self._cuts, self._ceiling = falling[self._ends_tie], ceiling
        self._levels = self._levels_with(np.ones(self._count))

    def cut(self, alpha: float) -> float:
        return self._cut(self._levels.copy(), alpha)

    def q_values(self, scores: Floats) -> Floats:
        """For each score, the lowest level at which the threshold lets it in."""
        return np.r_[self._levels, 1][np.searchsorted(-self._cuts, -scores)]

    def details(self, alpha: float) -> dict[str, Any]:
        """The Monte Carlo error, from resampling the replicates."""
        count, rng = self._count, np.random.default_rng(0)
        weights = rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        cuts = [self._cut(self._levels_with(each), alpha) for each in weights]
        return {"threshold_se": float(np.std(cuts, ddof=1)) if count > 1 else None}

    def _levels_with(self, weights: Floats | Ints) -> Floats:
        means = np.cumsum(self._changes * weights[self._replicate])[self._ends_tie] / self._count
        return np.minimum.accumulate(means.round(12).clip(0, 1)[::-1])[::-1]

    def _cut(self, levels: Floats, alpha: float) -> float:
        return float(self._cuts.min(where=within_level(levels, alpha), initial=self._ceiling))


class MeanThreshold:
    """The paper's rule: the mean of each replicate's lowest threshold that is within a level.

    A replicate with no such list gives `ceiling`.
    """

    def __init__(self, scores: Floats, positive: Bools, ceiling: float) -> None:
        self._ranked, shares = _false_shares(scores, positive)
        # No threshold can part tied sites.
        shares[:, :-1][self._ranked[:, :-1] == self._ranked[:, 1:]] = np.inf
        self._levels = np.minimum.accumulate(shares[:, ::-1], axis=1)[:, ::-1]
        self._ceiling = ceiling

    def at(self, alpha: float) -> Floats:
        """Each replicate's threshold."""
        allowed = within_level(self._levels.ravel().copy(), alpha).reshape(self._levels.shape)
        return self._ranked.min(axis=1, where=allowed, initial=self._ceiling)

    def cut(self, alpha: float) -> float:
        return float(self.at(alpha).mean())

    def q_values(self, scores: Floats) -> Floats:
        """For each score, the lowest level at which the mean threshold lets it in."""
        order = np.argsort(self._levels, axis=None)
        drops = -np.diff(self._ranked, axis=1, prepend=self._ceiling).ravel()[order]
        means = self._ceiling - np.cumsum(drops) / len(self._ranked)
        levels = np.r_[0, self._levels.ravel()[order], 1]
        # The slack keeps float noise in the sum from shutting out a score equal to the mean.
        return levels[np.searchsorted(-np.r_[self._ceiling, means], -scores - 1e-12)]

    def details(self, alpha: float) -> dict[str, Any]:
        each = self.at(alpha)
        error = float(each.std(ddof=1) / len(each) ** 0.5) if len(each) > 1 else None
        return {"threshold_se": error, "thresholds": each.tolist()}


def _false_shares(scores: Floats, positive: Bools) -> tuple[Floats, Floats]:
    """Each replicate's scores from the highest down, and the false share of the list to there."""
    order = np.argsort(-scores, axis=1, kind="stable")
    false = np.cumsum(~np.take_along_axis(positive, order, axis=1), axis=1)
    return np.take_along_axis(scores, order, axis=1), false / np.arange(1, scores.shape[1] + 1)
