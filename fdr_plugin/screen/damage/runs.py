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
    found, waiting = [], [slice(0, len(scores))]
    while waiting:
        within = waiting.pop()
        run = _best_run(scores, within)
        if scores[run].sum() <= cost:
            continue
        dip = _best_run(-scores, run)
        if scores[dip].sum() < -cost:
            run = dip
        else:
            found.append(run)
        waiting += [slice(within.start, run.start), slice(run.stop, within.stop)]
    return found


def _best_run(scores: Floats, within: slice) -> slice:
    """The shortest of those with the highest sum."""
    sums = np.append(0, scores[within].cumsum())
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    start = stop - int(sums[stop::-1].argmin())
    return slice(within.start + start, within.start + stop)
