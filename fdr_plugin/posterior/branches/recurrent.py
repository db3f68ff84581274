"""Selection that returns to the same sites on several branches.

A site that is selected on each branch with some probability follows a mixture of transition
matrices, so that all its histories cost one pass.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats
from . import prior
from .cuts import by_branch, selected_pairs, weigh
from .hypotheses import ANY_SITES, normalised, selection_grid, with_relaxation
from .kinds import Kind, mean_omega
from .substitution import Substitution, blend
from .weights import Weights, refit

_UNSELECTED = prior.N_UNSELECTED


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

    def kind(self, log_evidence: float, sites: Floats) -> Kind:
        return Kind(log_evidence, sites, mean_omega(self.selected), self._locate)

    def _locate(self) -> tuple[Floats, Floats]:
        """The probability of selection on each branch, and on each at each pattern."""
        table, shares, log_joint, lengths, is_selected = self._weighed
        posterior = normalised(log_joint)[1]
        pairs = selected_pairs(table, shares, posterior[:, :, None] * lengths)
        return posterior @ is_selected, pairs

    @property
    def log_factors(self) -> Floats:
        """Each branch's log evidence for selection, against none."""
        _, _, log_joint, _, is_selected = self._weighed
        with_it, without = (normalised(log_joint[:, rows])[0] for rows in (is_selected, ~is_selected))
        return with_it - without - np.log(1 / prior.PART_PRIOR[0] - 1)

    @cached_property
    def _weighed(self) -> tuple[Reals, Floats, Floats, Floats, Bools]:
        """Weighs each branch by its own changes, with these estimates on all the others."""
        model, share = self.model, self.selected.sum()
        strength = self.selected / share
        usual = partial(_matrices, model, strength[None], 0 * self.spread)
        prone = partial(_matrices, model, strength[None], self.spread)
        table = np.hstack(
            [
                by_branch(model, self.classes * (1 - share), usual),
                by_branch(model, self.classes * share, prone),
            ]
        )
        shares, log_prior, is_selected = _on_one_branch(strength, len(table))
        evidence, lengths = weigh(table, shares, model.counts)
        return table, shares, evidence + log_prior, lengths, is_selected


def _on_one_branch(strength: Floats, n_branches: int) -> tuple[Floats, Floats, Bools]:
    """A branch may be selected at the recurrent sites, or at sites of its own.

    Returns the shares of the other sites' states and then of the recurrent sites', the log prior,
    and which hypotheses have selection.
    """
    marks = np.arange(len(prior.PARTS)) - 1
    part = with_relaxation(np.outer(prior.PARTS, strength), prior.PART_PRIOR, marks)
    others = with_relaxation(np.zeros((len(marks), len(strength))), prior.PART_PRIOR, marks)
    own = ANY_SITES.has_selection
    return (
        np.vstack([np.c_[others.shares, part.shares], np.tile(ANY_SITES.shares[own], 2)]),
        np.r_[part.log_prior, ANY_SITES.log_prior[own] - np.log(2 * n_branches)],
        np.r_[part.has_selection, own[own]],
    )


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
