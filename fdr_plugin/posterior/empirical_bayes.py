"""Site posteriors under a fitted model: naive (NEB) and Bayes empirical Bayes (BEB)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..codon.fitted import FittedModel
from ..codon.mixture import Mixture, SiteClasses, SitePosteriors, mix
from ..codon.models import MODELS
from ..core.arrays import Floats, Ints
from ..errors import InputError

# Points this far below the best in log-likelihood have, all together, no visible weight.
_NEGLIGIBLE = 20.0
_CELLS_AT_ONCE = 50_000
_PROBES = 24
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Prior:
    """A way from site likelihoods in given classes to posteriors."""

    classes: SiteClasses
    infer: Callable[[Floats], SitePosteriors]
    """Takes classes x sites log-likelihoods."""

    def posteriors(self, fitted: FittedModel) -> SitePosteriors:
        return self.infer(fitted.site_log_likelihoods(self.classes))


def neb_prior(fitted: FittedModel) -> Prior:
    return Prior(fitted.mixture.classes, partial(_plug_in, fitted.mixture))


def beb_prior(fitted: FittedModel) -> Prior:
    model = MODELS.get(fitted.name)
    if model is None or model.beb_grid is None:
        raise InputError(f"{fitted.name} has no BEB; use --posterior neb, or --model M2a or M8")
    classes, weights = model.beb_grid()
    return Prior(classes, partial(_integrate, classes, weights))


def _plug_in(mixture: Mixture, log_likelihoods: Floats) -> SitePosteriors:
    _, by_class = mix(log_likelihoods, mixture.weights)
    return _summarise(mixture.classes, by_class, mixture.weights[None], np.ones(1))


def _integrate(classes: SiteClasses, weights: Floats, log_likelihoods: Floats) -> SitePosteriors:
    by_class, support = average_over_grid(weights, log_likelihoods)
    return _summarise(classes, by_class, weights, support)


def _summarise(
    classes: SiteClasses, by_class: Floats, weights: Floats, support: Floats
) -> SitePosteriors:
    return SitePosteriors(
        positive=np.clip(classes.positive @ by_class, 0, 1),
        mean_omega=classes.omegas[:, 1] @ by_class,
        positive_share=float(support @ weights @ classes.positive),
        draw=lambda rng: Mixture(weights[rng.choice(len(support), p=support)], classes),
    )


def average_over_grid(weights: Floats, log_likelihoods: Floats) -> tuple[Floats, Floats]:
    """From points x classes weights and classes x sites log-likelihoods.

    Returns each site's class posteriors, and each point's posterior.
    """
    likelihoods = np.exp(np.maximum(log_likelihoods - log_likelihoods.max(axis=0), -600))
    points = _contenders(weights, likelihoods)
    lnL, peak = np.full(len(weights), -np.inf), -np.inf
    by_class = np.zeros_like(likelihoods)
    step = max(_CELLS_AT_ONCE // likelihoods.shape[1], 16)
    for block in np.split(points, range(step, len(points), step)):
        mixed = weights[block] @ likelihoods
        lnL[block] = np.log(mixed).sum(axis=1)
        previous, peak = peak, max(peak, lnL[block].max())
        by_class *= np.exp(previous - peak)
        by_class += (weights[block].T * np.exp(lnL[block] - peak)) @ np.reciprocal(mixed, out=mixed)
    support = np.exp(lnL - peak)
    return by_class * likelihoods / support.sum(), support / support.sum()


def _contenders(weights: Floats, likelihoods: Floats) -> Ints:
    """The points that may matter. lnL is concave in the weights, so each tangent plane caps it."""
    points, caps, best = np.arange(len(weights)), np.full(len(weights), np.inf), -np.inf
    for _ in range(_ROUNDS):
        spread = points[np.linspace(0, len(points) - 1, _PROBES, dtype=np.intp)]
        mixed = weights[np.r_[spread, points[caps.argmax()]]] @ likelihoods
        lnL = np.log(mixed).sum(axis=1)
        best = max(best, lnL.max())
        # A probe's slopes times its own weights come to the number of sites.
        planes = (1 / mixed) @ likelihoods.T + (lnL - mixed.shape[1])[:, None]
        caps = np.minimum(caps, (planes @ weights[points].T).min(axis=0))
        kept = caps > best - _NEGLIGIBLE
        points, caps = points[kept], caps[kept]
    return points
