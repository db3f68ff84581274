"""A gene's fitted process on its trees, with any omega on any branch."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...codon.fitted_process import FittedProcess
from ...codon.fitting.process_fit import fit_process
from ...codon.kernel.pruning import Reals
from ...codon.kernel.transitions import transition_matrices
from ...codon.process import Process
from ...codon.splits import Splits
from ...core.arrays import Bools, Floats, Ints
from . import prior
from .weights import Weights, scaled

Matrices = Callable[[int, float], Reals]
"""From a tree's number and a site's rate, classes x that tree's branches."""
_LOWER_START = 2.0


@dataclass(frozen=True, eq=False)
class Substitution:
    """The patterns of all trees stand in one row, and so do their branches, as in `splits`."""

    fitted: FittedProcess
    used: Bools
    """The sites that count."""
    process: Process
    splits: Splits
    rates: Floats
    stretches: Floats
    """Each branch's length, relative to the fitted one."""
    relaxed: Floats
    """The share of sites that are neutral on each branch, whatever their class."""

    @classmethod
    def of(cls, fitted: FittedProcess, used: Bools, *, rates_vary: bool = False) -> Substitution:
        splits = Splits([part.segment.topology for part in fitted.parts], fitted.data.names)
        ones = np.ones(len(splits))
        varying = cls(fitted, used, fitted.process, splits, prior.RATES, ones, 0 * ones)
        gain = varying.height(len(prior.RATES)) - varying.height(1)
        if rates_vary or gain > prior.UNEQUAL_RATES:
            return varying
        return replace(varying, rates=prior.RATES[:1])

    def without(self, selected: Floats) -> Substitution:
        """With the process estimated again from each pattern's chance of not being selected.

        Selected sites pass for double and triple changes, which then explain them away.
        """
        weights = self.used * (1 - selected[self.pattern_of_site])
        parts = tuple(part.weighted(weights) for part in self.fitted.parts)
        terms = copy(self.process.terms)
        is_multiple = np.isin(terms.names, ("double", "triple"))
        terms.spreads = np.where(is_multiple, prior.MULTIPLE_SPREAD, terms.spreads)
        # The surface is too flat towards a rate of 0 for the fit to get there from above.
        lowered = self.process.coefficients - _LOWER_START * is_multiple
        start = replace(self.fitted, process=Process(terms, lowered), parts=parts)
        return replace(self, process=fit_process(start).process)

    @cached_property
    def patterns(self) -> list[slice]:
        """Of each tree."""
        ends = np.cumsum([len(part.kernel.pattern_counts) for part in self.fitted.parts])
        return list(map(slice, [0, *ends], ends, strict=False))

    @cached_property
    def pattern_of_site(self) -> Ints:
        patterns = np.empty(self.fitted.data.n_sites, dtype=np.intp)
        for part, own in zip(self.fitted.parts, self.patterns, strict=True):
            patterns[part.segment.columns] = own.start + part.kernel.pattern_of_site
        return patterns

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.pattern_of_site, self.used).astype(float)

    @cached_property
    def peak(self) -> Floats:
        """The log of the unit in which each pattern's likelihoods are given."""
        return self._whole_tree_logs.max(axis=(0, 1))

    @cached_property
    def whole_tree(self) -> Floats:
        """Rates x prior.OMEGAS x patterns: the likelihoods with one omega on all branches."""
        return scaled(self._whole_tree_logs, self.peak)

    def likelihoods(self, matrices: Matrices) -> Floats:
        """Rates x classes x patterns."""
        return scaled(self._logs(matrices), self.peak)

    def height(self, n_rates: int, n_omegas: int = len(prior.OMEGAS)) -> float:
        """The best log-likelihood with the first so many rates and omegas on the whole tree."""
        likelihoods = self.whole_tree[:n_rates, :n_omegas]
        classes = Weights.of(likelihoods, self.counts).classes[0]
        return float(np.log(np.tensordot(classes, likelihoods)) @ self.counts)

    def times(self, tree: int) -> Floats:
        fitted = self.fitted.times(self.fitted.parts[tree])
        return fitted * self.stretches[self.splits.of_tree[tree]]

    def matrices(self, times: Floats) -> Reals:
        """prior.OMEGAS x times."""
        matrices = transition_matrices(self._generators, times)
        matrices += (prior.ERROR * self.process.root[:, None]).astype(matrices.dtype)
        return matrices

    def background(self, tree: int, rate: float) -> Reals:
        """prior.OMEGAS x branches, with each branch's relaxation."""
        matrices = self.matrices(rate * self.times(tree))
        if self.relaxed.any():
            constrained, neutral = matrices[: prior.NEUTRAL], matrices[prior.NEUTRAL]
            constrained[:] = blend(constrained, neutral, self.relaxed[self.splits.of_tree[tree]])
        return matrices

    def unselected(self, tree: int, rate: float) -> Reals:
        return self.background(tree, rate)[: prior.N_UNSELECTED]

    @cached_property
    def _generators(self) -> Floats:
        return self.process.generators(np.ones(1), prior.OMEGAS)

    @cached_property
    def _whole_tree_logs(self) -> Floats:
        return self._logs(self.background)

    def _logs(self, matrices: Matrices) -> Floats:
        root = self.process.root
        by_tree = [
            [part.kernel.of_matrices(root, matrices(tree, rate)) for rate in self.rates]
            for tree, part in enumerate(self.fitted.parts)
        ]
        return np.concatenate(by_tree, axis=2)


def blend(usual: Reals, other: Reals, shares: Floats) -> Reals:
    """The matrices of a site that follows `other` on each branch with the given probability."""
    return usual + shares.astype(usual.dtype)[:, None, None] * (other - usual)
