"""Evolve codons down a tree, one change at a time."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from .alignment import CodonAlignment
from .fitted_process import FittedProcess
from .mixture import SiteClasses
from .topology import Topology


def evolve(
    generators: Floats,
    root: Floats,
    topology: Topology,
    times: Floats,
    sites: SiteClasses,
    rng: np.random.Generator,
) -> Ints:
    """Tips x sites: codon states, from the rate matrices at omega 0 and 1 and each site's class."""
    size = len(root)
    parts = np.diff(generators, axis=0, prepend=0)
    parts[:, np.arange(size), np.arange(size)] = 0
    leaving = parts.sum(axis=2)
    # One rising table serves every row: row r of the stacked parts spans r to r + 1.
    bounds = (parts / (leaving[..., None] + 1e-300)).reshape(-1, size).cumsum(axis=1)
    bounds = (np.minimum(bounds, 1) + np.arange(2 * size)[:, None]).ravel()

    states = np.empty((len(times) + 1, len(sites)), dtype=np.int16)
    states[-1] = rng.choice(size, len(sites), p=root)
    for branch in reversed(range(len(times))):
        now = states[branch]
        now[:] = states[topology.parents[branch]]
        omegas = sites.omegas[:, int(topology.foreground[branch])]
        active, left = np.arange(len(sites)), times[branch] * sites.rates
        while len(active):
            silent_rate, replacing_rate = leaving.take(now[active], axis=1)
            total = silent_rate + omegas[active] * replacing_rate
            excess = left * total - rng.standard_exponential(len(active))
            changes = np.flatnonzero(excess > 0)
            active, total = active[changes], total[changes]
            left = excess[changes] / total
            replaces = rng.random(len(active)) * total >= silent_rate[changes]
            draws = now[active] + size * replaces + rng.uniform(1e-9, 1 - 1e-9, len(active))
            now[active] = bounds.searchsorted(draws) % size
    return states[: topology.n_tips].astype(np.intp)


def evolved_again(
    fitted: FittedProcess, sites: SiteClasses, rng: np.random.Generator, stretch: float = 1.0
) -> CodonAlignment:
    """New data like the fit's, with foreground branches `stretch` times as long."""
    states = np.empty_like(fitted.data.symbols)
    generators = fitted.process.generators(np.ones(2), np.arange(2.0))
    for part in fitted.parts:
        columns, tree = part.segment.columns, part.segment.topology
        times = fitted.times(part) * np.where(tree.foreground, stretch, 1)
        states[:, columns] = evolve(
            generators, fitted.process.root, tree, times, sites[columns], rng
        )
    return with_gaps_of(fitted.data, states)


def with_gaps_of(data: CodonAlignment, states: Ints) -> CodonAlignment:
    """Simulated states, for one or more copies of the data, unknown wherever the data are."""
    unknown = np.tile(data.symbols >= data.gap, states.shape[1] // data.n_sites)
    return replace(data, symbols=np.where(unknown, data.gap, states))
