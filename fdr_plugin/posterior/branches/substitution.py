"""A gene's fitted process on its tree, with any omega on any branch."""

from dataclasses import dataclass

import numpy as np

from ...codon.kernel.kernel import Kernel
from ...codon.kernel.pruning import Reals
from ...codon.kernel.transitions import transition_matrices
from ...core.arrays import Floats
from . import prior


@dataclass(frozen=True, eq=False)
class Substitution:
    kernel: Kernel
    root: Floats
    generators: Floats
    """prior.OMEGAS x codons x codons, at the gene's neutral rate."""
    times: Floats
    relaxed: Floats
    """The share of sites that are neutral on each branch, whatever their class."""

    @property
    def counts(self) -> Floats:
        return self.kernel.pattern_counts

    def matrices(self, times: Floats) -> Reals:
        """prior.OMEGAS x times of transition matrices."""
        matrices = transition_matrices(self.generators, times)
        matrices += (prior.ERROR * self.root[:, None]).astype(matrices.dtype)
        return matrices

    def background(self, rate: float) -> Reals:
        """prior.OMEGAS x branches, with each branch's relaxation."""
        matrices = self.matrices(rate * self.times)
        if self.relaxed.any():
            constrained = matrices[: prior.NEUTRAL]
            constrained[:] = blend(constrained, matrices[prior.NEUTRAL], self.relaxed)
        return matrices

    def log_likelihoods(self, matrices: Reals) -> Floats:
        """Classes x patterns."""
        return self.kernel.of_matrices(self.root, matrices)


def blend(usual: Reals, other: Reals, shares: Floats) -> Reals:
    """The matrices of a site that follows `other` on each branch with the given probability."""
    return usual + shares.astype(usual.dtype)[:, None, None] * (other - usual)
