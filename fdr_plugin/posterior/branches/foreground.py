"""Selection on a given set of branches, at sites that are not selected elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...codon.kernel.pruning import Reals
from ...core.arrays import Bools, Floats, Ints
from . import prior
from .hypotheses import ANY_SITES, IS_SELECTED, normalised, over_lengths
from .kinds import Kind, mean_omega, weighed_again
from .substitution import Substitution
from .weights import Weights, refit


@dataclass(frozen=True, eq=False)
class Foreground:
    """One row for each hypothesis of ANY_SITES."""

    log_joint: Floats
    """Of the hypothesis and the data, relative to the evidence for the first."""
    positive: Floats
    classes: Floats
    stretches: Floats

    @classmethod
    def of(cls, model: Substitution, marks: Sequence[Bools], n_omegas: int) -> Foreground:
        """`marks` has each tree's foreground. The background has the first of prior.OMEGAS."""
        start = Weights.of(model.whole_tree[:, :n_omegas], model.counts)
        is_positive = np.outer(IS_SELECTED, np.arange(n_omegas) < prior.N_UNSELECTED)
        shares, heights, positive, classes = ANY_SITES.shares, [], [], []
        for table in _tables(model, marks, n_omegas):
            weights, height = refit(start, shares, table, model.counts)
            selected = weights.mixed(shares, table * is_positive[:, None, :, None])
            heights.append(height)
            positive.append(selected / weights.mixed(shares, table))
            classes.append(weights.classes)
        evidence, lengths = over_lengths(np.transpose(heights))
        return cls(
            evidence - evidence[0] + ANY_SITES.log_prior,
            np.einsum("hc,chp->hp", lengths, positive),
            np.einsum("hc,chro->hro", lengths, classes),
            lengths @ prior.STRETCHES,
        )

    def given(self, hypotheses: Bools) -> tuple[float, Floats]:
        """The log evidence for some of the hypotheses together, and the posterior over all."""
        total, posterior = normalised(np.where(hypotheses, self.log_joint, -np.inf))
        return float(total - normalised(ANY_SITES.log_prior[hypotheses])[0]), posterior


def foreground_kinds(model: Substitution) -> list[Kind]:
    """In the order of prior.FOREGROUND_KINDS."""
    kinds = _kinds(model, range(len(prior.FOREGROUND_KINDS)))
    return weighed_again(model, kinds, prior.FOREGROUND_KINDS, _kinds)


def _kinds(model: Substitution, rows: Sequence[int]) -> list[Kind]:
    found = Foreground.of(model, marks_of(model), len(prior.OMEGAS))
    none, _ = found.given(~ANY_SITES.has_selection)
    kinds = [found.given(ANY_SITES.strength == row - 1) for row in rows]
    return [
        Kind(evidence - none, within @ found.positive, mean_omega(within @ ANY_SITES.selected))
        for evidence, within in kinds
    ]


def marks_of(model: Substitution) -> list[Bools]:
    return [part.segment.topology.foreground for part in model.fitted.parts]


def foreground_omegas(n_omegas: int) -> Ints:
    """States x the background's omegas: the place of the foreground's among prior.OMEGAS."""
    own, first = np.arange(n_omegas), prior.N_UNSELECTED
    selected = [np.where(own < first, place, own) for place in range(first, len(prior.OMEGAS))]
    return np.array([own, np.maximum(own, prior.NEUTRAL), *selected])


def _tables(model: Substitution, marks: Sequence[Bools], n_omegas: int) -> Floats:
    """Stretches x states x rates x omegas x patterns."""
    by_state, size = foreground_omegas(n_omegas), len(prior.OMEGAS)
    pairs, places = np.unique(np.arange(n_omegas) * size + by_state, return_inverse=True)

    def at(stretch: float) -> Floats:
        def matrices(tree: int, rate: float) -> Reals:
            every = model.background(tree, rate)[pairs // size]
            if (marked := marks[tree]).any():
                times = rate * stretch * model.times(tree)[marked]
                every[:, marked] = model.matrices(times)[pairs % size]
            return every

        return model.likelihoods(matrices)[:, places.reshape(by_state.shape)].swapaxes(0, 1)

    return np.array([at(stretch) for stretch in prior.STRETCHES])
