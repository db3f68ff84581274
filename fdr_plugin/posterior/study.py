"""How a study learns how common each kind of gene is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..core.arrays import Floats
from ..core.branches import BranchPosterior


class KindsOfGene(Protocol):
    """Both take genes x kinds of probabilities."""

    def in_study(self, support: Floats) -> Floats: ...
    def has_selection(self, support: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class StatedKinds:
    """Kinds that come with the genes, where the first has no selection."""

    chances: Floats
    """One gene's prior."""
    selected: Floats
    """Genes x kinds: the probability of selection on a branch that was asked about."""

    def in_study(self, support: Floats) -> Floats:
        pseudo_genes = _PRIOR_GENES * self.chances
        pseudo_genes[0] += _UNSELECTED_GENES + _UNSELECTED_A_GENE * len(support)
        return learned_support(support, self.chances, pseudo_genes)

    def has_selection(self, support: Floats) -> Floats:
        return np.clip((support * self.selected).sum(axis=1), 0, 1)


# A study starts as if it had seen so many genes from the prior, and so many without selection.
_PRIOR_GENES, _UNSELECTED_GENES = 2, 5
# A few sites on a short branch look like none, so plainly selected genes would vouch for the rest.
_UNSELECTED_A_GENE = 0.5


def learned_support(support: Floats, chances: Floats, pseudo_genes: Floats) -> Floats:
    """Genes x kinds: each gene's `support` again, under the prior learned from the others."""
    likelihoods, learned = support / chances, support
    for _ in range(2000):
        # Leaving each gene out of its own prior keeps a lone odd gene from vouching for itself.
        others = np.maximum(learned.sum(axis=0) - learned, 0) + pseudo_genes
        previous, learned = learned, likelihoods * others
        learned /= learned.sum(axis=1, keepdims=True)
        if np.abs(learned - previous).max() < 1e-5:
            break
    return learned


def mixed_branches(
    support: Floats, by_kind: Sequence[Sequence[BranchPosterior]]
) -> tuple[BranchPosterior, ...]:
    """From the same branches and sites under each kind of gene."""

    def mean(posteriors: Sequence[float]) -> float:
        return min(float(support @ posteriors), 1.0)

    return tuple(
        replace(
            branch[0],
            posterior=mean([each.posterior for each in branch]),
            sites=tuple(
                replace(site[0], posterior=mean([each.posterior for each in site]))
                for site in zip(*(each.sites for each in branch), strict=True)
            ),
        )
        for branch in zip(*by_kind, strict=True)
    )
