"""The kinds of gene, and how a study learns how common each is."""

import numpy as np

from ...core.arrays import Floats, Ints
from ..study import learned_support
from .prior import PRIOR, RateHypothesis, RobustPrior, Variation

# Noncoding DNA comes last, as it has only the kind without selection.
_GROUPS: dict[Variation, int] = {"none": 0, "both": 1, "synonymous": 2, "runs": 2, "noncoding": 3}


class Kinds:
    """A way for rates to vary, with no selection or with a band of shares and one of strengths."""

    def __init__(self, prior: RobustPrior = PRIOR) -> None:
        self._prior, grid = prior, prior.selection
        self._strength_bands = len(prior.strength_edges) + 1
        shares = np.digitize(grid.shares, prior.share_edges)
        strengths = np.digitize(grid.strengths, prior.strength_edges)
        self._bands = np.where(grid.shares > 0, 1 + shares * self._strength_bands + strengths, 0)
        self._per_group = self._bands.max() + 1
        self.count = int(self._per_group * max(_GROUPS.values()) + 1)

    def of(self, hypothesis: RateHypothesis) -> Ints:
        """The kind of each candidate for selection."""
        kinds: Ints = self._per_group * _GROUPS[hypothesis.variation] + self._bands
        return np.minimum(kinds, self.count - 1)

    @property
    def _unselected(self) -> slice:
        return slice(None, None, self._per_group)

    def has_selection(self, support: Floats) -> Floats:
        """From the probability of each kind, on the last axis, that of any positive site."""
        return np.clip(1 - support[..., self._unselected].sum(axis=-1), 0, 1)

    def in_study(self, support: Floats) -> Floats:
        """Genes x kinds: each gene's `support` again, under the prior learned from the others."""
        prior, chances = self._prior, np.zeros(self.count)
        for hypothesis in prior.rates:
            np.add.at(chances, self.of(hypothesis), hypothesis.chance * prior.selection.chances)
        pseudo_genes = prior.prior_genes * chances / chances.sum()
        pseudo_genes[self._unselected] += prior.unselected_genes
        return learned_support(support, chances, pseudo_genes)
