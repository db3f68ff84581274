"""Selection on separate branches, each at sites of its own."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from . import prior
from .cuts import by_branch, selected_pairs, weigh
from .hypotheses import ANY_SITES, normalised
from .kinds import Kind, mean_omega
from .substitution import Substitution
from .weights import Weights


class Lineages:
    """Each branch is weighed with nothing out of the ordinary on the others."""

    def __init__(self, model: Substitution) -> None:
        self._model = model
        classes = Weights.of(model.whole_tree[:, : prior.N_UNSELECTED], model.counts).classes[0]
        self._table = by_branch(model, classes, model.unselected)
        evidence, self._lengths = weigh(self._table, ANY_SITES.shares, model.counts)
        evidence -= evidence[:, :1]
        chance = min(prior.RELAXED_LINEAGES / len(evidence), 1 - prior.RELAXED_PRIOR[0])
        degrees = len(prior.RELAXED) - 1
        relaxed = evidence[:, : degrees + 1] + np.log([1 - chance] + [chance / degrees] * degrees)
        self._unselected, self._given_unselected = normalised(relaxed)
        self._selected, self._given_selected = normalised(
            np.where(ANY_SITES.has_selection, evidence + ANY_SITES.log_prior, -np.inf)
        )

    @property
    def relaxation(self) -> float:
        """The log evidence that any branch may be relaxed, against that none is."""
        return float(self._unselected.sum())

    @property
    def oddness(self) -> Floats:
        """Each branch's log evidence that it may be relaxed."""
        return self._unselected

    def relaxed(self, model: Substitution) -> Substitution:
        """With the branches as they would be without selection."""
        stretches = self._lengths[:, : len(prior.RELAXED)] @ prior.STRETCHES
        return replace(
            model,
            stretches=(self._given_unselected * stretches).sum(axis=1) / stretches[:, 0],
            relaxed=self._given_unselected @ prior.RELAXED,
        )

    def kind(self, candidates: Bools) -> Kind:
        """That some branch is selected, against that any may be relaxed.

        The fewer the candidates, the likelier is each.
        """
        odds = np.where(candidates, 1 / candidates.sum(), 1 / len(candidates))
        log_odds = self._selected - self._unselected + np.log(odds)
        group = _rivals(self._model.splits.neighbours, log_odds)
        by_group = np.full(group.max() + 1, -np.inf)
        np.logaddexp.at(by_group, group, log_odds)

        # Rows are the values of prior.LINEAGES.
        each = np.logaddexp(0, np.log(prior.LINEAGES)[:, None] + by_group)
        some = -np.expm1(-each.sum(axis=1))
        before = np.expm1(np.log1p(np.outer(prior.LINEAGES, np.bincount(group, odds))).sum(axis=1))
        evidence, posterior = normalised(
            each.sum(axis=1) + np.log(some / before * prior.LINEAGES_PRIOR)
        )
        branches = ((posterior / some) @ -np.expm1(-each))[group] * np.exp(
            log_odds - by_group[group]
        )

        within = self._given_selected[:, :, None] * self._lengths
        pairs = branches[:, None] * selected_pairs(self._table, ANY_SITES.shares, within)
        sites = 1 - np.prod(1 - pairs, axis=0)
        omega = mean_omega(branches @ self._given_selected @ ANY_SITES.selected)
        return Kind(float(evidence), sites, omega, lambda: (branches, pairs))


def _rivals(neighbours: list[set[int]], log_odds: Floats) -> Ints:
    """Groups of which one branch at most is selected, since neighbours claim the same changes."""
    group, count = np.full(len(log_odds), -1), 0
    for branch in np.argsort(-log_odds).tolist():
        if group[branch] < 0:
            group[[other for other in neighbours[branch] if group[other] < 0]] = count
            count += 1
    return group
