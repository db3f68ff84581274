"""Every branch's likelihood in every state, from one pass up and down the tree."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Floats
from . import prior
from .hypotheses import IS_SELECTED, N_STATES, over_lengths
from .substitution import Matrices, Substitution
from .weights import scaled

_SHARED = np.r_[prior.NEUTRAL, prior.N_UNSELECTED : len(prior.OMEGAS)]
_BRANCHES_AT_ONCE = 10


def by_branch(model: Substitution, classes: Floats, elsewhere: Matrices) -> Reals:
    """Branches x states x prior.STRETCHES x patterns, summed with rates x omegas weights.

    `elsewhere` gives the classes' matrices on all the other branches.
    """
    shape = (len(model.splits), N_STATES, len(prior.STRETCHES), len(model.counts))
    table = np.zeros(shape, np.float32)
    for tree, part in enumerate(model.fitted.parts):
        patterns, places = model.patterns[tree], model.splits.of_tree[tree]
        absent = np.setdiff1d(np.arange(len(table)), places)
        for rate, weights in zip(model.rates, classes, strict=True):
            logs, walk = part.kernel.around_matrices(model.process.root, elsewhere(tree, rate))
            joint = (weights[:, None] * scaled(logs, model.peak[patterns])).astype(np.float32)
            table[absent, :, :, patterns] += joint.sum(axis=0)
            for branch, above, below, matrices in _stretched(model, rate * model.times(tree), walk):
                own = table[places[branch], :, :, patterns]
                ratios = _ratios(above, below, matrices[: len(weights)])
                own[0] += np.einsum("kcp,kp->cp", ratios, joint)
                own[1:] += _ratios(*_pooled(above, below, joint), matrices[_SHARED])
    return table


def _stretched(
    model: Substitution, times: Floats, walk: Iterator[tuple[int, Reals, Reals]]
) -> Iterator[tuple[int, Reals, Reals, Reals]]:
    """Adds to each step of a walk its branch's matrices, prior.OMEGAS x prior.STRETCHES."""
    while steps := list(islice(walk, _BRANCHES_AT_ONCE)):
        lengths = np.outer(times[[branch for branch, _, _ in steps]], prior.STRETCHES)
        matrices = np.split(model.matrices(lengths.ravel()), len(steps), axis=1)
        yield from ((*step, own) for step, own in zip(steps, matrices, strict=True))


def _pooled(above: Reals, below: Reals, joint: Reals) -> tuple[Reals, Reals]:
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


def weigh(table: Reals, shares: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """`over_lengths` for each branch of a table, under hypotheses x states of shares."""
    heights = [np.log(_mixed(shares, branch), dtype=float) @ counts for branch in table]
    return over_lengths(np.array(heights))


def selected_pairs(table: Reals, shares: Floats, posterior: Floats) -> Floats:
    """Branches x patterns, from a posterior over branches x hypotheses x prior.STRETCHES."""
    selected = shares * np.resize(IS_SELECTED, shares.shape[1])
    return np.array(
        [
            np.tensordot(chances, _mixed(selected, branch) / _mixed(shares, branch))
            for branch, chances in zip(table, posterior.astype(table.dtype), strict=True)
        ],
        dtype=float,
    )


def _mixed(shares: Floats, branch: Reals) -> Reals:
    return np.tensordot(shares.astype(branch.dtype), branch, 1) + np.finfo(branch.dtype).tiny
