"""Each candidate branch with its likely sites, under each kind of gene."""

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.branches import BranchPosterior, SitePosterior
from .changes import likeliest_changes
from .kinds import Kind
from .substitution import Substitution

# Leaving out less likely pairs can only shorten a list.
_LEAST_PAIR = 0.3


def locate(model: Substitution, kinds: list[Kind], support: Floats) -> tuple[Floats, Floats]:
    """Kinds x branches, and kinds x branches x patterns. An unlikely kind is left at 0."""
    branches = np.zeros((len(kinds), len(model.splits)))
    pairs = np.zeros((*branches.shape, len(model.counts)), np.float32)
    for row, kind in enumerate(kinds):
        if kind.locate and support[row] > 1e-3:
            branches[row], pairs[row] = kind.locate()
    return np.clip(branches, 0, 1), np.clip(pairs, 0, 1)


def branches_by_kind(
    model: Substitution, support: Floats, branches: Floats, pairs: Floats, candidates: Bools
) -> tuple[tuple[BranchPosterior, ...], ...]:
    """Tips come first, and then ever larger clades, each in the order of their names."""
    splits, pattern_of_site = model.splits, model.pattern_of_site
    if_selected = support @ branches / (support[1:].sum() + 1e-300)
    changes = likeliest_changes(
        model, if_selected, (pairs.max(axis=0) > _LEAST_PAIR) & candidates[:, None]
    )
    kept = np.zeros(pairs.shape[1:], dtype=bool)
    for pair in changes:
        kept[pair] = True
    tips = {int(place): splits.tips(splits.sides[place]) for place in np.flatnonzero(candidates)}

    def by_kind(place: int) -> list[BranchPosterior]:
        name, sites = splits.name(place), np.flatnonzero(kept[place, pattern_of_site] & model.used)
        patterns = pattern_of_site[sites].tolist()
        return [
            BranchPosterior(
                branch=name,
                tips=tuple(tips[place]),
                posterior=float(branches[kind, place]),
                sites=tuple(
                    SitePosterior(
                        site=site + 1,
                        posterior=float(pairs[kind, place, pattern]),
                        ancestral=changes[place, pattern][0],
                        derived=changes[place, pattern][1],
                    )
                    for site, pattern in zip(sites.tolist(), patterns, strict=True)
                ),
            )
            for kind in range(len(branches))
        ]

    order = sorted(tips, key=lambda place: (len(tips[place]), tips[place]))
    return tuple(zip(*map(by_kind, order), strict=True))
