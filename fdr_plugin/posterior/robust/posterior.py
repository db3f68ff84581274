"""The robust posterior of one gene, from its table of site likelihoods."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...core.arrays import Bools, Floats
from ..inference import GeneSummary
from .kinds import Kinds
from .prior import PRIOR, RateHypothesis, RobustPrior
from .search import weigh
from .table import RateTable
from .variation import RateClasses

# A candidate with less support than this moves no mean.
_IDLE = 1e-6


class RobustPosterior:
    """The candidates of every variant stand in one row, in the order of `support`."""

    def __init__(
        self, table: RateTable, callable_sites: Bools | None = None, prior: RobustPrior = PRIOR
    ) -> None:
        every = np.ones(table.log_likelihoods.shape[2], dtype=bool)
        self.callable = every if callable_sites is None else callable_sites
        self.prior = prior
        self.parts = weigh(table.without(~self.callable), prior)
        log_joint = np.concatenate([part.log_joint for part in self.parts])
        joint = np.exp(log_joint - log_joint.max())
        self.support: Floats = joint / joint.sum()
        """Each candidate's posterior probability."""
        ends = np.cumsum([len(part.log_joint) for part in self.parts])
        self.support_by_part = np.split(self.support, ends[:-1])

    def summary(self) -> GeneSummary:
        return self._summary

    @cached_property
    def _summary(self) -> GeneSummary:
        """A gene counts as selected only if some site of it is, and not merely its class."""
        kinds = Kinds(self.prior)
        support, positive = np.zeros(kinds.count), np.zeros((kinds.count, len(self.callable)))
        for part, chances in zip(self.parts, self.support_by_part, strict=True):
            by_candidate = part.means(part.variant.classes.positive) * self.callable
            none = np.exp(np.log1p(-np.minimum(by_candidate, 1 - 1e-6)).sum(axis=1, dtype=float))
            of_row = kinds.of(part.variant.hypothesis)
            by_kind = (of_row[part.candidates.rows] == np.arange(kinds.count)[:, None]) * chances
            support += by_kind @ (1 - none)
            support[of_row[0]] += chances @ none
            positive += by_kind @ by_candidate
        positive /= np.maximum(support, 1e-300)[:, None]
        return GeneSummary(support, np.minimum(positive, 1).astype(np.float32))

    @cached_property
    def positive(self) -> Floats:
        return self.prior.site_posteriors(self._summary.support, self._summary.positive)

    @property
    def has_selection(self) -> float:
        return float(Kinds(self.prior).has_selection(self._summary.support))

    def mean(self, quantity: Callable[[RateClasses], Floats]) -> Floats:
        """Each site's posterior mean of something that has a value for each rate and omega."""
        total = np.zeros(len(self.callable))
        for part, chances in zip(self.parts, self.support_by_part, strict=True):
            if (used := chances > _IDLE).any():
                total += chances[used] @ part.means(quantity(part.variant.classes), used)
        return total

    @cached_property
    def hypotheses(self) -> dict[RateHypothesis, float]:
        """The posterior probability of each way for rates to vary."""
        found = dict.fromkeys(self.prior.rates, 0.0)
        for part, chances in zip(self.parts, self.support_by_part, strict=True):
            found[part.variant.hypothesis] += float(chances.sum())
        return found
