"""Every branch's likelihood in every state, from one pass up and down the tree."""

from collections.abc import Callable

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Floats
from . import prior
from .hypotheses import N_STATES
from .substitution import Substitution
from .weights import scaled

_SHARED = np.r_[prior.NEUTRAL, len(prior.UNSELECTED) : len(prior.OMEGAS)]


def by_branch(
    model: Substitution, classes: Floats, peak: Floats, elsewhere: Callable[[Reals], Reals]
) -> Reals:
    """Branches x states x prior.STRETCHES x patterns, summed with rates x omegas weights.

    `elsewhere` turns the model's background into the classes' matrices on all other branches.
    """
    shape = (len(model.times), N_STATES, len(prior.STRETCHES), len(peak))
    table = np.zeros(shape, np.float32)
    for rate, weights in zip(prior.RATES, classes, strict=True):
        logs, sides = model.kernel.around_matrices(model.root, elsewhere(model.background(rate)))
        joint = (weights[:, None] * scaled(logs, peak)).astype(np.float32)
        stretched = model.matrices(np.outer(model.times, rate * prior.STRETCHES).ravel())
        stretched = stretched.reshape(len(stretched), len(model.times), -1, *stretched.shape[2:])
        for branch, above, below in sides:
            own = _ratios(above, below, stretched[: len(weights), branch])
            table[branch, 0] += np.einsum("kcp,kp->cp", own, joint)
            table[branch, 1:] += _ratios(*pooled(above, below, joint), stretched[_SHARED, branch])
    return table


def pooled(above: Reals, below: Reals, joint: Reals) -> tuple[Reals, Reals]:
    """One pair of vectors in the place of all classes', for a matrix that the classes share.

    This takes the codons at the branch's two ends as independent once it is cut. That is exact for
    a tip, and nearly so wherever either codon is fairly sure.
    """
    ones = np.ones(above.shape[-1], above.dtype)
    from_above, from_below = joint * (above @ ones), joint * (below @ ones)
    total = (from_above * (below @ ones)).sum(axis=0) + np.finfo(above.dtype).tiny
    return (
        np.einsum("kpn,kp->pn", above, from_below)[None],
        np.einsum("kpn,kp->pn", below, from_above / total)[None],
    )


def _ratios(above: Reals, below: Reals, matrices: Reals) -> Reals:
    return np.einsum("kcpn,kpn->kcp", below[:, None] @ matrices, above)
