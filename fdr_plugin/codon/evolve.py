"""Evolve codons down a tree, one change at a time."""

from dataclasses import replace

import numpy as np

from ..core.arrays import Floats, Ints
from .alignment import CodonAlignment
from .mixture import SiteClasses
from .rates import RateMatrix
from .topology import Topology


def evolve(
    rates: RateMatrix,
    kappa: float,
    topology: Topology,
    times: Floats,
    sites: SiteClasses,
    rng: np.random.Generator,
) -> Ints:
    """Tips x sites: codon states from a root at equilibrium, with one class given for each site."""
    size = len(rates.equilibrium)
    silent = rates.generator(kappa, 0)
    parts = np.array([silent, rates.generator(kappa, 1) - silent])
    parts[:, np.arange(size), np.arange(size)] = 0
    leaving = parts.sum(axis=2)
    # One rising table serves every row: row r of the stacked parts spans r to r + 1.
    bounds = (parts / (leaving[..., None] + 1e-300)).reshape(-1, size).cumsum(axis=1)
    bounds = (np.minimum(bounds, 1) + np.arange(2 * size)[:, None]).ravel()

    states = np.empty((len(times) + 1, len(sites)), dtype=np.int16)
    states[-1] = rng.choice(size, len(sites), p=rates.equilibrium)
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


def with_gaps_of(data: CodonAlignment, states: Ints) -> CodonAlignment:
    """Simulated states, for one or more copies of the data, unknown wherever the data are."""
    unknown = np.tile(data.symbols >= data.gap, states.shape[1] // data.n_sites)
    return replace(data, symbols=np.where(unknown, data.gap, states))
