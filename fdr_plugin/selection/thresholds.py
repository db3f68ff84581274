"""The bootstrap's threshold, from replicates whose true sites are known."""

import numpy as np

from ..core.arrays import Bools, Floats
from .level import within_level


class Thresholds:
    """In each replicate, the lowest threshold whose list has at most a given share of false sites.

    `scores` and `positive` are replicates x sites. A replicate with no such list gives `ceiling`.
    """

    def __init__(self, scores: Floats, positive: Bools, ceiling: float) -> None:
        order = np.argsort(-scores, axis=1, kind="stable")
        self._ranked = np.take_along_axis(scores, order, axis=1)
        false = np.cumsum(~np.take_along_axis(positive, order, axis=1), axis=1)
        shares = false / np.arange(1, scores.shape[1] + 1)
        # No threshold can part tied sites.
        shares[:, :-1][self._ranked[:, :-1] == self._ranked[:, 1:]] = np.inf
        self._levels = np.minimum.accumulate(shares[:, ::-1], axis=1)[:, ::-1]
        self._ceiling = ceiling

    def at(self, alpha: float) -> Floats:
        """Each replicate's threshold."""
        allowed = within_level(self._levels.ravel().copy(), alpha).reshape(self._levels.shape)
        return self._ranked.min(axis=1, where=allowed, initial=self._ceiling)

    def mean_at(self, alpha: float) -> float:
        return float(self.at(alpha).mean())

    def q_values(self, scores: Floats) -> Floats:
        """For each score, the lowest level at which the mean threshold lets it in."""
        order = np.argsort(self._levels, axis=None)
        drops = -np.diff(self._ranked, axis=1, prepend=self._ceiling).ravel()[order]
        means = self._ceiling - np.cumsum(drops) / len(self._ranked)
        levels = np.r_[0, self._levels.ravel()[order], 1]
        # The slack keeps float noise in the sum from shutting out a score equal to the mean.
        return levels[np.searchsorted(-np.r_[self._ceiling, means], -scores - 1e-12)]
