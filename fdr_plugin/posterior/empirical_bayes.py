"""Site posteriors under a fitted model: naive (NEB) and Bayes empirical Bayes (BEB)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ..codon.fitted import FittedModel
from ..codon.mixture import Mixture, SiteClasses, SitePosteriors, mix
from ..core.arrays import Floats
from ..errors import InputError
from .grid_average import average_over_grid

_MIDPOINTS = (np.arange(10) + 0.5) / 10
_POSITIVE_OMEGAS = 1 + 10 * _MIDPOINTS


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


def has_beb(model: str) -> bool:
    return model in _GRIDS


def beb_prior(fitted: FittedModel) -> Prior:
    """codeml's grid of 10,000 equally likely parameter values."""
    if not has_beb(fitted.name):
        raise InputError(f"{fitted.name} has no BEB; use --posterior neb, or --model M2a or M8")
    classes, weights = _GRIDS[fitted.name]()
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


def _triangle() -> tuple[Floats, Floats, Floats]:
    """p0, p1 and p2 at the centroids of 100 equal triangles, as 100 x 1 x 1 x 1 arrays."""
    row, cell = np.array([(row, cell) for row in range(10) for cell in range(2 * row + 1)]).T
    p0 = (1 + 3 * (cell // 2) + cell % 2).reshape(-1, 1, 1, 1) / 30
    p1 = (1 + 3 * (9 - row) + cell % 2).reshape(-1, 1, 1, 1) / 30
    return p0, p1, 1 - p0 - p1


def _side_by_side(*blocks: Floats) -> Floats:
    """Grid points x classes, from blocks of classes that broadcast over the grid's axes."""
    axes = np.broadcast_shapes(*(block.shape[:-1] for block in blocks))
    whole = np.concatenate([np.broadcast_to(b, (*axes, b.shape[-1])) for b in blocks], axis=-1)
    return whole.reshape(-1, whole.shape[-1])


_WHICH_W0, _WHICH_W2 = np.eye(10)[None, :, None], np.eye(10)[None, None, :]


@cache
def _m2a_grid() -> tuple[SiteClasses, Floats]:
    p0, p1, p2 = _triangle()
    classes = SiteClasses.of(np.r_[_MIDPOINTS, 1, _POSITIVE_OMEGAS])
    return classes, _side_by_side(p0 * _WHICH_W0, p1, p2 * _WHICH_W2)


@cache
def _m8_grid() -> tuple[SiteClasses, Floats]:
    from scipy.special import betainc

    p, q = np.meshgrid(2 * _MIDPOINTS, 2 * _MIDPOINTS)
    bins = np.diff(betainc(p.reshape(-1, 1), q.reshape(-1, 1), np.linspace(0, 1, 11)))
    p0 = _MIDPOINTS.reshape(-1, 1, 1, 1)
    classes = SiteClasses.of(np.r_[_MIDPOINTS, _POSITIVE_OMEGAS])
    return classes, _side_by_side(p0 * bins[None, :, None], (1 - p0) * _WHICH_W2)


@cache
def _branch_site_grid() -> tuple[SiteClasses, Floats]:
    p0, p1, p2 = _triangle()
    which_pair = np.eye(100).reshape(1, 10, 10, 100)
    classes = SiteClasses.of(
        np.r_[_MIDPOINTS, 1, np.repeat(_MIDPOINTS, 10), np.ones(10)],
        np.r_[_MIDPOINTS, 1, np.tile(_POSITIVE_OMEGAS, 11)],
    )
    ratio = p2 / (p0 + p1)
    return classes, _side_by_side(
        p0 * _WHICH_W0, p1, ratio * p0 * which_pair, ratio * p1 * _WHICH_W2
    )


_GRIDS = {"M2a": _m2a_grid, "M8": _m8_grid, "bsA": _branch_site_grid}
