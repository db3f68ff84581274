"""Masks for the damage that shows against a fitted process."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...codon.alignment import CodonAlignment
from ...codon.fitted_process import FittedProcess, Part
from ...core.masks import Mask
from .differences import Differences
from .foreign import foreign_branches
from .stretches import Stretch, find_stretches

# One sequence's damage hides another's in the same columns until it is masked.
_MOST_ROUNDS = 6


def find_damage(fitted: FittedProcess) -> list[Mask]:
    """The trees must be rooted as by `canonical_tree`, which puts each smaller side below."""
    masks = []
    for part in fitted.parts:
        numbers = [0, *(part.segment.columns + 1).tolist()]
        masks += [
            replace(mask, first=numbers[mask.first], last=numbers[mask.last])
            for mask in _screened(fitted, part).masks
        ]
    return masks


def _screened(fitted: FittedProcess, part: Part) -> CodonAlignment:
    """The part's columns, masked."""
    topology = part.segment.topology
    data = replace(fitted.data, symbols=fitted.data.symbols[:, part.segment.columns], masks=())
    children = topology.children
    differences = Differences.of(data, topology)
    # A branch shrinks with the differences that masks take from it.
    per_difference = topology.lengths / np.maximum(differences.rates, 1 / data.n_sites)
    for _ in range(_MOST_ROUNDS):
        found = find_stretches(fitted, part, data, differences)
        found = _one_for_each_place(found, topology.parents.tolist(), children) or [
            Stretch(branch, 0, data.n_sites - 1, "does not belong", np.inf)
            for branch in foreign_branches(differences, per_difference * differences.rates).tolist()
        ]
        if not found:
            break
        data = data.masked([mask for each in found for mask in _masks(each, data, children)])
        differences = Differences.of(data, topology)
    return data


def _one_for_each_place(
    stretches: list[Stretch], parents: list[int], children: list[list[int]]
) -> list[Stretch]:
    """Of those that overlap on branches that meet or are nested, the likeliest."""
    kept: list[tuple[Stretch, set[int], set[int]]] = []
    for stretch in sorted(stretches, key=lambda each: -each.log_odds):
        tips, parent = set(_tips(stretch.branch, children)), parents[stretch.branch]
        # In a polytomy, no one branch speaks for the fork.
        near = tips if len(children[parent]) > 3 else set(_tips(parent, children))
        if not any(
            other.first <= stretch.last
            and stretch.first <= other.last
            and (near & other_tips or tips & other_near)
            for other, other_tips, other_near in kept
        ):
            kept.append((stretch, tips, near))
    return [stretch for stretch, _, _ in kept]


def _tips(node: int, children: list[list[int]]) -> list[int]:
    below = [node]
    for each in below:
        below += children[each]
    return [each for each in below if not children[each]]


def _masks(stretch: Stretch, data: CodonAlignment, children: list[list[int]]) -> Iterator[Mask]:
    for row in _tips(stretch.branch, children):
        known = np.flatnonzero(data.symbols[row, stretch.first : stretch.last + 1] != data.gap)
        if len(known):
            first, last = (known[[0, -1]] + stretch.first + 1).tolist()
            yield Mask(data.names[row], first, last, stretch.reason)
