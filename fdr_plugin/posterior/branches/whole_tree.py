"""What the site model adds, with its finer account of sites that are alike on all branches."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from . import prior
from .kinds import Kind
from .substitution import Substitution
from .weights import Weights

# The site model is asked only where rates vary or whole-tree selection gains this log-likelihood,
_LEAST_GAIN = 0.3
# and where no other kind of gene is this much further ahead.
_OUT_OF_REACH = 8.0


class SiteModel(NamedTuple):
    log_evidence: float
    """For selection on the whole tree."""
    sites: Floats
    """Each site's probability, were the gene selected."""
    omega: float
    noncoding: float
    """The probability that the gene is not coding at all."""


def with_weak_selection(
    model: Substitution, kinds: list[Kind], site_model: Callable[[], SiteModel]
) -> list[Kind]:
    """The last kind, recurrent selection, becomes the site model's where that explains more."""
    none, *others, recurrent = kinds
    n_rates = len(model.rates)
    gain = model.height(n_rates, len(prior.OMEGAS)) - model.height(n_rates, prior.N_UNSELECTED)
    lead = max(kind.log_evidence for kind in kinds) - none.log_evidence
    if (n_rates == 1 and gain < _LEAST_GAIN) or lead > gain + _OUT_OF_REACH:
        return kinds
    found = site_model()
    log_evidence = none.log_evidence + found.log_evidence
    if log_evidence <= recurrent.log_evidence:
        return kinds
    # Sites of one pattern differ only by their neighbours.
    sites = np.bincount(model.pattern_of_site, found.sites) / np.bincount(model.pattern_of_site)
    whole = replace(recurrent, log_evidence=log_evidence, sites=sites, omega=found.omega)
    return [none, *others, whole]


def if_coding(
    model: Substitution, kinds: list[Kind], site_model: Callable[[], SiteModel]
) -> list[Kind]:
    """Without a protein, a triplet's bases have rates of their own, which passes for selection."""
    none, *others = kinds
    is_contested = max(kind.log_evidence for kind in others) > none.log_evidence
    if not is_contested or np.median(whole_tree_means(model)[1]) < prior.SURELY_CODING:
        return kinds
    noncoding = min(site_model().noncoding, 1 - 1e-9)
    return [none, *(kind.times(np.log1p(-noncoding)) for kind in others)]


def whole_tree_means(model: Substitution) -> tuple[Floats, Floats]:
    """Each site's posterior mean rate and omega, were they the same on all branches."""
    joint = Weights.of(model.whole_tree, model.counts).classes[0, :, :, None] * model.whole_tree
    joint = (joint / joint.sum(axis=(0, 1)))[:, :, model.pattern_of_site]
    rates = (model.rates @ joint.sum(axis=1)).round(12)  # Equal rates then print alike.
    return rates, prior.OMEGAS @ joint.sum(axis=0)
