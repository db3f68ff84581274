"""Posteriors of selection on a gene's branches, and on each at single sites."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class SitePosterior:
    site: int
    posterior: float
    ancestral: str
    derived: str
    """The amino acid at the branch's end that is nearer to its `tips`."""


@dataclass(frozen=True, kw_only=True)
class BranchPosterior:
    branch: str
    tips: tuple[str, ...]
    """On the branch's smaller side."""
    posterior: float
    sites: tuple[SitePosterior, ...]
    """Only those with a change of amino acid, and likely enough ever to be listed."""


def at_sites(
    branches: Iterable[BranchPosterior], family: Iterable[int] | None
) -> tuple[BranchPosterior, ...]:
    """Without the sites that are outside a family."""
    kept = set(() if family is None else family)
    return tuple(replace(b, sites=tuple(s for s in b.sites if s.site in kept)) for b in branches)
