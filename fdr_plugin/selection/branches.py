"""Lists of branches, and of sites on the listed branches, for one gene or a whole study."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.branches import BranchPosterior, SitePosterior
from .posteriors import direct_rule


@dataclass(frozen=True, kw_only=True)
class BranchSite(SitePosterior):
    q_value: float

    @property
    def change(self) -> str:
        return f"{self.ancestral}{self.site}{self.derived}"


@dataclass(frozen=True, kw_only=True)
class Branch:
    branch: str
    tips: tuple[str, ...]
    posterior: float
    q_value: float
    selected: bool
    sites: tuple[BranchSite, ...]
    """Only those that are listed."""


def select_branches(found: Sequence[BranchPosterior], alpha: float) -> tuple[Branch, ...]:
    """The branches are one family, and the sites of all listed branches are another."""
    if not found:
        return ()
    listed, q_values = direct_rule(np.array([each.posterior for each in found]), alpha)
    pairs = [(row, site) for row in np.flatnonzero(listed).tolist() for site in found[row].sites]
    sites: list[list[BranchSite]] = [[] for _ in found]
    if pairs:
        chosen, pair_q_values = direct_rule(np.array([site.posterior for _, site in pairs]), alpha)
        for index in np.flatnonzero(chosen):
            row, site = pairs[index]
            sites[row].append(BranchSite(**vars(site), q_value=float(pair_q_values[index])))
    return tuple(
        Branch(
            branch=each.branch,
            tips=each.tips,
            posterior=each.posterior,
            q_value=float(q_values[row]),
            selected=bool(listed[row]),
            sites=tuple(sites[row]),
        )
        for row, each in enumerate(found)
    )
