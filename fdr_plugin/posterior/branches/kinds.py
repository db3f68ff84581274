"""A gene's posterior, as what would hold if it were of each kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats
from . import prior
from .hypotheses import normalised
from .substitution import Substitution


@dataclass(frozen=True, eq=False)
class Kind:
    log_evidence: float
    sites: Floats
    """Each pattern's probability of selection."""
    omega: float = 0.0
    """The mean, where a site is selected."""
    locate: Callable[[], tuple[Floats, Floats]] | None = None
    """Gives the same for branches, and for branches x patterns."""


def mean_omega(selected: Floats) -> float:
    """From shares of sites at each of prior.SELECTED."""
    return float(selected @ prior.SELECTED / (selected.sum() + 1e-300))


def support(kinds: list[Kind], kind_prior: Floats) -> Floats:
    return normalised(np.array([kind.log_evidence for kind in kinds]) + np.log(kind_prior))[1]


def weigh_twice(
    model: Substitution, weigh: Callable[[Substitution], list[Kind]], kind_prior: Floats
) -> list[Kind]:
    """The first kind has no selection. If it is the less likely, the process is estimated again."""
    first = weigh(model)
    chances = support(first, kind_prior)
    if chances[0] > 0.5:
        return first
    second = weigh(model.without(chances @ np.array([kind.sites for kind in first])))
    # Each estimate favours the kinds that it was made under, by about as much.
    return [
        replace(after, log_evidence=(before.log_evidence + after.log_evidence) / 2)
        for before, after in zip(first, second, strict=True)
    ]
