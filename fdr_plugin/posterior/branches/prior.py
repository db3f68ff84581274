"""What the branch posteriors average over, and with what prior weights."""

import numpy as np

from ...core.arrays import Floats


def _normalised(weights: Floats) -> Floats:
    return weights / weights.sum()


VERSION = 1

RATES = np.array([1, 0.25, 2.4, 6])
RATE_COUNTS = np.array([2, 0.1, 0.1, 0.05])
"""Pseudo-counts for the weights of a site's rates."""
UNEQUAL_RATES = 1.5
"""The gain in log-likelihood from which a gene has more rates than the first."""

UNSELECTED = np.array([0.01, 0.1, 0.35, 1])
SELECTED = np.array([4.0, 10, 25])
OMEGAS = np.r_[UNSELECTED, SELECTED]
OMEGA_COUNTS = np.array([0.5, 0.3, 0.3, 2, 0.05, 0.02, 0.01])
N_UNSELECTED = len(UNSELECTED)
NEUTRAL = UNSELECTED.tolist().index(1)

STRENGTHS = np.array([[0.8, 0.2, 0], [0.15, 0.7, 0.15], [0, 0.25, 0.75]])
"""Each row is one gene's weights over SELECTED."""
STRENGTH_PRIOR = np.array([0.3, 0.4, 0.3])

SHARES = np.geomspace(0.005, 0.32, 7)
"""Of sites that are selected."""
SHARE_PRIOR = _normalised(SHARES**0.7 * (1 - SHARES) ** 12)

RELAXED = np.array([0, 0.1, 0.25, 0.45, 0.7, 1])
"""Shares of sites that lose their constraint on a branch."""
RELAXED_PRIOR = np.array([0.75, 0.05, 0.05, 0.05, 0.05, 0.05])
RELAXED_LINEAGES = 0.5
"""The expected number of relaxed branches, where no foreground is given."""

STRETCHES = np.array([0.3, 0.55, 0.9, 1.4])
"""Factors on a fitted length, which selection or relaxation on the branch has inflated."""

MULTIPLE_SPREAD = 3.0
"""Of the logs of the rates of double and triple changes, in a gene that is probably selected."""

SURELY_CODING = 0.4
"""The median omega below which a gene is not taken for noncoding DNA."""

ERROR = 1e-5
"""The chance that a branch replaces a codon by any other, as a misread base would."""

FOREGROUND_KINDS = np.r_[0.5, 0.5 * STRENGTH_PRIOR]
"""A gene has no selection on the foreground alone, or has it at one of the strengths."""
EPISODIC_KINDS = np.array([0.5, 0.2, 0.1, 0.2])
"""A gene has no selection, or has it on separate lineages, in one clade, or recurrently."""

LINEAGES = np.array([0.3, 2.0])
"""The expected number of branches that have selected sites of their own."""
LINEAGES_PRIOR = np.array([0.8, 0.2])

SPREADS = np.array([0.2, 1.0])
"""The share of branches on which a recurrently selected site is selected."""
SPREAD_PRIOR = np.array([0.6, 0.4])
TAKES_PART = 0.3
"""The prior probability that a branch has any of those episodes."""
INSIDE_CLADE, OUTSIDE_CLADE = 0.7, 0.05
"""The same, in a gene with a selected clade."""
