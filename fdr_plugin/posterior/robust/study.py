"""Learns across genes how common each kind of gene is, including the kind with no selection."""

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ..inference import GeneSummary
from . import prior
from .posterior import RobustPosterior, with_odds_times
from .table import RateTable

# A kind of gene is a way for rates to vary, with no selection or a band of shares of selected
# sites. The strength of selection is not learned: a study cannot tell a few weakly selected sites
# from none, and would drift to calling every gene selected.
_VARIATIONS = ("none", "both", "synonymous")
_BANDS = np.digitize(prior.SELECTION.shares, [1e-9, 0.025, 0.15])
_N_BANDS = 4
N_KINDS = len(_VARIATIONS) * _N_BANDS
_UNSELECTED = [_VARIATIONS.index(variation) * _N_BANDS for variation in ("none", "both")]
_KIND_PRIOR = np.outer(
    [sum(h.prior for h in prior.RATE_HYPOTHESES if h.variation == name) for name in _VARIATIONS],
    np.bincount(_BANDS, prior.SELECTION.study_prior),
).ravel()
# A study starts as if it had seen two genes from the prior and ten without selection.
_PSEUDO_GENES = 2 * _KIND_PRIOR
_PSEUDO_GENES[_UNSELECTED] += 5
# With each gene's lengths, kappa and frequencies held at their estimates, site odds run a little
# high. A single gene's cautious prior absorbs that, and a learned prior does not.
_ODDS_DISCOUNT = 0.6


def summarise(table: RateTable) -> GeneSummary:
    # With the mean synonymous rate held, a chance shortage of synonymous changes passes for weak
    # selection. That hardly moves one gene's list, but it adds up over a study.
    posterior = RobustPosterior(table, for_study=True)
    variation = np.array([_VARIATIONS.index(name) for name in posterior.variations])
    kinds = variation * _N_BANDS + _BANDS[posterior.rows]
    by_kind = (kinds == np.arange(N_KINDS)[:, None]) * posterior.support
    support = by_kind.sum(axis=1)
    positive = posterior.positive_given(by_kind / np.maximum(support, 1e-300)[:, None])
    return GeneSummary(support, positive.astype(np.float32))


def study_support(support: Floats) -> Floats:
    """Genes x kinds: each gene's `support` again, under the prior learned from the other genes."""
    likelihoods, learned = support / _KIND_PRIOR, support
    for _ in range(2000):
        # Leaving each gene out of its own prior keeps a lone odd gene from vouching for itself.
        others = np.maximum(learned.sum(axis=0) - learned, 0) + _PSEUDO_GENES
        previous, learned = learned, likelihoods * others
        learned /= learned.sum(axis=1, keepdims=True)
        if np.abs(learned - previous).max() < 1e-6:
            break
    return learned


def site_posteriors(support: Floats, positive: NDArray[np.float32]) -> Floats:
    """A gene's study-wide site posteriors, from its row of `study_support`."""
    return with_odds_times(np.clip(support @ positive, 0, 1), _ODDS_DISCOUNT)


def has_selection(support: Floats) -> Floats:
    """From genes x kinds, each gene's probability of having positively selected sites."""
    return np.clip(1 - support[:, _UNSELECTED].sum(axis=1), 0, 1)
