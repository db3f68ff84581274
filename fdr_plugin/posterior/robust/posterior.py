"""The robust posterior of one gene, from its table of site likelihoods."""

from functools import cached_property

import numpy as np

from ...codon.mixture import Mixture, SiteClasses, SitePosteriors
from ...core.arrays import Floats, Ints
from . import prior
from .explanations import explain, site_omegas
from .table import RateTable

# In simulations, middling posteriors run high and the highest ones do not.
_TRUSTED_ODDS = 12.0
_STRETCH = 0.2


class RobustPosterior:
    """Candidates of all rate hypotheses stand in one row, in the order of `support`."""

    def __init__(self, table: RateTable, *, for_study: bool = False) -> None:
        table, self._pattern_of_site = _distinct_sites(table)
        counts = np.bincount(self._pattern_of_site).astype(float)
        parts = self._explanations = explain(table, counts, for_study=for_study)
        self.rows = np.concatenate([each.candidates.rows for each in parts])
        """Each candidate's row of prior.SELECTION."""
        self._part_of_candidate = [each for each in parts for _ in each.candidates.rows]
        self.variations = np.array([each.hypothesis.variation for each in self._part_of_candidate])
        log_joint = np.concatenate([each.log_joint for each in parts])
        joint = np.exp(log_joint - log_joint.max())
        self.support: Floats = joint / joint.sum()
        """Each candidate's posterior probability."""

    def positive_given(self, support: Floats) -> Floats:
        """For each row of candidate weights, each site's probability of positive selection."""
        return np.clip(self._expect(support, positive=True), 0, 1)

    def _expect(self, support: Floats, *, positive: bool) -> Floats:
        ends = np.cumsum([len(each.candidates.rows) for each in self._explanations])
        total = np.zeros((len(support), self._pattern_of_site.max() + 1))
        for each, part in zip(self._explanations, np.hsplit(support, ends[:-1]), strict=True):
            omegas = site_omegas(each.hypothesis.variation)
            total += each.expect((omegas > 1).astype(float) if positive else omegas, part)
        return total[:, self._pattern_of_site]

    @cached_property
    def sites(self) -> SitePosteriors:
        support = np.where(self.support > 1e-9, self.support, 0)[None]
        positive = self.positive_given(support)[0]
        return SitePosteriors(
            positive=tempered(positive),
            mean_omega=self._expect(support, positive=False)[0],
            positive_share=float(positive.mean()),
            draw=self._draw,
        )

    def _draw(self, rng: np.random.Generator) -> Mixture:
        chosen = rng.choice(len(self.support), p=self.support)
        part = self._part_of_candidate[chosen]
        weights = np.vstack([each.candidates.weights for each in self._explanations])[chosen]
        omegas = np.repeat(site_omegas(part.hypothesis.variation).reshape(-1, 1), 2, axis=1)
        classes = SiteClasses(omegas, np.repeat(part.scale * prior.RATES, len(prior.OMEGAS)))
        return Mixture(np.outer(part.rate_weights, weights).ravel(), classes)

    @property
    def findings(self) -> dict[str, float]:
        """Posterior probabilities about the whole gene, and the likeliest gamma shape."""
        varies = self.variations != "none"
        shapes = np.array([each.hypothesis.shape for each in self._part_of_candidate])
        found = {
            "rate_variation": float(self.support @ varies),
            "synonymous_variation_alone": float(self.support @ (self.variations == "synonymous")),
            "no_positive_sites": float(
                self.support @ ((self.rows == 0) & (self.variations != "synonymous"))
            ),
        }
        if found["rate_variation"] > 0.5:
            mean_log = np.average(np.log(shapes[varies]), weights=self.support[varies])
            found["gamma_shape"] = float(np.exp(mean_log))
        return found


def tempered(chances: Floats) -> Floats:
    """Lower the odds that are short of the trusted ones, the more so the shorter they fall."""
    odds = chances / np.maximum(1 - chances, 1e-300)
    return with_odds_times(chances, np.minimum(odds / _TRUSTED_ODDS, 1) ** _STRETCH)


def with_odds_times(chances: Floats, factor: Floats | float) -> Floats:
    scaled = chances * factor
    return scaled / (scaled + (1 - chances))


def _distinct_sites(table: RateTable) -> tuple[RateTable, Ints]:
    logs = table.log_likelihoods
    flat = logs.reshape(-1, logs.shape[2])
    # Sites with the same column have the same likelihoods, and so the same weighted sum of them.
    keys = np.einsum("c,cs->s", np.sqrt(np.arange(2.0, len(flat) + 2)), flat)
    _, first, pattern_of_site = np.unique(keys, return_index=True, return_inverse=True)
    return RateTable(table.synonymous, table.nonsynonymous, logs[:, :, first]), pattern_of_site
