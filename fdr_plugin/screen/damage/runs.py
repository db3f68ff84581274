"""Runs of sites whose scores add up."""

import numpy as np

from ...core.arrays import Floats


def best_through(scores: Floats) -> Floats:
    """Along the last axis, the highest sum of a run that holds each site."""
    sums = scores.cumsum(axis=-1)
    lowest_before = np.minimum.accumulate(sums - scores, axis=-1)
    highest_after = np.maximum.accumulate(sums[..., ::-1], axis=-1)[..., ::-1]
    return highest_after - lowest_before


def runs_above(scores: Floats, cost: float) -> list[slice]:
    """The runs with the highest total, if each costs this much: a two-state HMM's best path."""
    if best_through(scores).max() <= cost:
        return []
    # By how much the best path that is in a run at each site leads the best that is not.
    leads, lead = [], -cost
    for score in scores.tolist():
        leads.append(lead := min(max(lead, -cost), 0) + score)
    inside = [False]
    for lead in reversed(leads):
        inside.append(lead > 0 or (inside[-1] and lead > -cost))
    edges = np.flatnonzero(np.diff(inside[::-1], prepend=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2], strict=False))
