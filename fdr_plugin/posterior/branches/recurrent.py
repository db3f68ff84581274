"""Selection that returns to the same sites on several branches.

A site that is selected on each branch with some probability follows a mixture of transition
matrices, so that all its histories cost one pass.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Floats
from . import prior
from .cuts import by_branch, selected_pairs, weigh
from .hypotheses import ANY_SITES, IS_SELECTED, normalised, selection_grid, with_relaxation
from .kinds import Kind, mean_omega
from .substitution import Substitution, blend
from .weights import Weights, refit

_UNSELECTED = prior.N_UNSELECTED
# The share of the recurrent sites that are selected on one branch.
_PARTS = np.r_[0, prior.SPREADS]


@dataclass(frozen=True, eq=False)
class Recurrence:
    """Estimates of how sites are selected again and again."""

    model: Substitution
    classes: Floats
    """Rates x prior.UNSELECTED."""
    selected: Floats
    """The share of such sites at each of prior.SELECTED."""
    spread: Floats
    """The probability that such a site is selected on each branch."""
    takes_part: Floats
    """The prior probability that each branch has any such episode."""

    def kind(self, log_evidence: float, sites: Floats) -> Kind:
        return Kind(log_evidence, sites, mean_omega(self.selected), self._locate)

    @property
    def log_factors(self) -> Floats:
        """Each branch's log evidence for selection at all those sites, against at none."""
        prone = self._prone[:, :, np.abs(prior.STRETCHES - 1).argmin()]
        others = np.tensordot(self._other_classes, self.model.whole_tree[:, :_UNSELECTED])
        selected = np.einsum("f,bfp->bp", self._strength, prone[:, IS_SELECTED])
        return np.asarray(np.log((others + selected) / (others + prone[:, 0])) @ self.model.counts)

    def _locate(self) -> tuple[Floats, Floats]:
        """A branch may be selected at the recurrent sites, or at sites of its own."""
        model, parts = self.model, np.outer(_PARTS, self._strength)
        table = np.hstack([by_branch(model, self._other_classes, model.unselected), self._prone])
        fresh = ANY_SITES.shares[ANY_SITES.has_selection]
        shares = np.block([[with_relaxation(0 * parts), with_relaxation(parts)], [fresh, fresh]])
        evidence, lengths = weigh(table, shares, model.counts)

        throughout = np.clip((self.spread - _PARTS[1]) / (1 - _PARTS[1]), 0.05, 0.95)
        takes_part = self.takes_part
        by_part = np.c_[1 - takes_part, takes_part * (1 - throughout), takes_part * throughout]
        own = np.exp(ANY_SITES.log_prior[ANY_SITES.has_selection]) / (2 * len(table))
        chances = np.c_[np.kron(by_part, prior.RELAXED_PRIOR), np.tile(own, (len(table), 1))]
        posterior = normalised(evidence + np.log(chances))[1]
        pairs = selected_pairs(table, shares, posterior[:, :, None] * lengths)
        return posterior[:, prior.RELAXED.size :].sum(axis=1), pairs

    @property
    def _strength(self) -> Floats:
        return self.selected / self.selected.sum()

    @property
    def _other_classes(self) -> Floats:
        return self.classes * (1 - self.selected.sum())

    @cached_property
    def _prone(self) -> Reals:
        """Each branch at the recurrent sites, with these estimates on all the others."""
        elsewhere = partial(_matrices, self.model, self._strength[None], self.spread)
        return by_branch(self.model, self.classes * self.selected.sum(), elsewhere)


def recurrent_kind(model: Substitution) -> tuple[Kind, Recurrence]:
    """Its evidence is relative to the model's without selection."""
    plain = model.whole_tree[None, :, :_UNSELECTED]
    start = Weights.of(plain[0], model.counts)
    selected, chances, _ = selection_grid()
    shares = np.c_[1 - selected.sum(axis=1), selected]
    heights, positive, classes = [], [], []
    for spread, chance in zip(prior.SPREADS, prior.SPREAD_PRIOR, strict=True):
        table = np.concatenate([plain, _prone_likelihoods(model, spread)])
        weights, height = refit(start, shares, table, model.counts)
        most_branches = max(map(len, model.splits.of_tree))
        never = 1 - (1 - shares[:, :1]) * (1 - (1 - spread) ** most_branches)
        heights.append(height[1:] - height[0] + np.log(chance * chances[1:]))
        positive.append(1 - (weights.mixed(never, plain) / weights.mixed(shares, table))[1:])
        classes.append(weights.classes[1:])
    evidence, flat = normalised(np.ravel(heights))
    posterior = flat.reshape(len(heights), -1)
    estimates = Recurrence(
        model,
        np.tensordot(posterior, classes),
        posterior.sum(axis=0) @ selected[1:],
        np.full(len(model.splits), posterior.sum(axis=1) @ prior.SPREADS),
        np.full(len(model.splits), prior.TAKES_PART),
    )
    return estimates.kind(float(evidence), np.tensordot(posterior, positive)), estimates


def _prone_likelihoods(model: Substitution, spread: float) -> Floats:
    """prior.SELECTED x rates x prior.UNSELECTED x patterns."""
    size = len(prior.SELECTED)
    if spread == 1:
        table = np.repeat(model.whole_tree[:, _UNSELECTED:], _UNSELECTED, axis=1)
    else:
        spreads = np.full(len(model.splits), spread)
        table = model.likelihoods(partial(_matrices, model, np.eye(size), spreads))
    return table.reshape(len(table), size, _UNSELECTED, -1).swapaxes(0, 1)


def _matrices(
    model: Substitution, strengths: Floats, spread: Floats, tree: int, rate: float
) -> Reals:
    """For each row of weights over prior.SELECTED, each of prior.UNSELECTED."""
    matrices = model.background(tree, rate)
    selected = np.tensordot(strengths.astype(matrices.dtype), matrices[_UNSELECTED:], 1)
    blended = blend(matrices[:_UNSELECTED], selected[:, None], spread[model.splits.of_tree[tree]])
    return blended.reshape(-1, *blended.shape[2:])
