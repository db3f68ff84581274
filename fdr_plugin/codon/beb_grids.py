"""codeml's BEB grids: the classes, and their weights at 10,000 equally likely points."""

from functools import cache

import numpy as np
lazy from scipy.special import betainc

from ..core.arrays import Floats
from .mixture import SiteClasses

_MIDPOINTS = (np.arange(10) + 0.5) / 10
_POSITIVE_OMEGAS = 1 + 10 * _MIDPOINTS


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
def m2a() -> tuple[SiteClasses, Floats]:
    p0, p1, p2 = _triangle()
    classes = SiteClasses.of(np.r_[_MIDPOINTS, 1, _POSITIVE_OMEGAS])
    return classes, _side_by_side(p0 * _WHICH_W0, p1, p2 * _WHICH_W2)


@cache
def m8() -> tuple[SiteClasses, Floats]:
    p, q = np.meshgrid(2 * _MIDPOINTS, 2 * _MIDPOINTS)
    bins = np.diff(betainc(p.reshape(-1, 1), q.reshape(-1, 1), np.linspace(0, 1, 11)))
    p0 = _MIDPOINTS.reshape(-1, 1, 1, 1)
    classes = SiteClasses.of(np.r_[_MIDPOINTS, _POSITIVE_OMEGAS])
    return classes, _side_by_side(p0 * bins[None, :, None], (1 - p0) * _WHICH_W2)


@cache
def branch_site() -> tuple[SiteClasses, Floats]:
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
