"""A gene's posterior, as what would hold if it were of each kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats
from . import prior
from .hypotheses import normalised
from .substitution import Substitution

_WORTH_WEIGHING_AGAIN = 0.02


@dataclass(frozen=True, eq=False)
class Kind:
    log_evidence: float
    sites: Floats
    """Each pattern's probability of selection."""
    omega: float = 0.0
    """The mean, where a site is selected."""
    locate: Callable[[], tuple[Floats, Floats]] | None = None
    """Gives the same for branches, and for branches x patterns."""

    def times(self, log_factor: float) -> Kind:
        return replace(self, log_evidence=self.log_evidence + log_factor)


def mean_omega(selected: Floats) -> float:
    """From shares of sites at each of prior.SELECTED."""
    return float(selected @ prior.SELECTED / (selected.sum() + 1e-300))


def support(kinds: list[Kind], kind_prior: Floats) -> Floats:
    return normalised(np.array([kind.log_evidence for kind in kinds]) + np.log(kind_prior))[1]


def weighed_again(
    model: Substitution,
    kinds: list[Kind],
    kind_prior: Floats,
    again: Callable[[Substitution, list[int]], list[Kind]],
) -> list[Kind]:
    """Where selection is likely, its likely kinds under a process that is estimated without it.

    The first kind has no selection.
    """
    chances, kinds = support(kinds, kind_prior), kinds.copy()
    if chances[0] > 0.5:
        return kinds
    likely = [row for row in range(1, len(kinds)) if chances[row] > _WORTH_WEIGHING_AGAIN]
    model = model.without(chances @ np.array([kind.sites for kind in kinds]))
    for row, kind in zip(likely, again(model, likely), strict=True):
        # Each estimate favours the kinds that it was made under, by about as much.
        kinds[row] = replace(kind, log_evidence=(kind.log_evidence + kinds[row].log_evidence) / 2)
    return kinds
