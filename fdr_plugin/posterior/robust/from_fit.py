"""The robust posterior of a fitted site model, whose tree, kappa and frequencies it keeps."""

import numpy as np

from ...codon.fitted import FittedModel
from ...codon.mixture import SiteClasses, SitePosteriors
from ...core.arrays import Floats
from ...errors import InputError
from ..empirical_bayes import Prior
from .posterior import RobustPosterior
from .table import RateTable

_SYNONYMOUS = np.array([0.05, 0.3, 1, 2.5, 8])
_NONSYNONYMOUS = np.array([0.0003, 0.005, 0.05, 0.3, 1, 2.2, 4.5, 10, 25, 80])
_CLASSES = SiteClasses(
    np.repeat((_NONSYNONYMOUS / _SYNONYMOUS[:, None]).reshape(-1, 1), 2, axis=1),
    np.repeat(_SYNONYMOUS, len(_NONSYNONYMOUS)),
)


def rate_table(fitted: FittedModel) -> RateTable:
    _check(fitted)
    return _as_table(fitted.site_log_likelihoods(_CLASSES))


def robust_prior(fitted: FittedModel) -> Prior:
    _check(fitted)
    return Prior(_CLASSES, _infer)


def _check(fitted: FittedModel) -> None:
    if fitted.topology.foreground.any():
        raise InputError("the robust posterior is for site models; use --posterior beb for bsA")


def _as_table(log_likelihoods: Floats) -> RateTable:
    cube = log_likelihoods.reshape(len(_SYNONYMOUS), len(_NONSYNONYMOUS), -1)
    return RateTable(_SYNONYMOUS, _NONSYNONYMOUS, cube)


def _infer(log_likelihoods: Floats) -> SitePosteriors:
    return RobustPosterior(_as_table(log_likelihoods)).sites
