"""Simulated genes, with the truth about each site."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..codon.alignment import CodonAlignment
from ..codon.evolve import evolve
from ..codon.frequencies import CodonFrequencies, base_products
from ..codon.mixture import SiteClasses
from ..codon.rates import RateMatrix
from ..codon.topology import Topology
from ..core.arrays import Bools, Floats, Ints
from ..errors import InputError
from ..phylo.codes import find_code
from ..phylo.limits import check_size_to_fit
from .random_trees import random_tree
from .scenarios import SCENARIOS, Scenario
lazy from ..phylo.encoding import decode
lazy from ..phylo.export import to_fasta, to_newick
lazy from ..phylo.matching import match_tree
lazy from ..phylo.trees import load_tree

_SHORTEST_TREE, _LONGEST_TREE = 1e-6, 10_000


@dataclass(frozen=True, eq=False)
class Simulation:
    data: CodonAlignment
    topology: Topology
    regimes: Ints
    """Each site's place in the scenario's list of regimes, from 0."""
    sites: SiteClasses
    positive: Bools

    @property
    def fasta(self) -> str:
        return to_fasta(decode(self.data))

    @property
    def newick(self) -> str:
        return to_newick(self.topology, self.data.names)

    @property
    def truth(self) -> str:
        """A TSV table with a row for each site."""
        columns = self.regimes + 1, self.sites.omegas[:, 1], self.sites.rates, self.positive
        rows = (
            f"{site}\t{regime}\t{omega:.6g}\t{rate:.6g}\t{str(positive).lower()}\n"
            for site, (regime, omega, rate, positive) in enumerate(zip(*columns, strict=True), 1)
        )
        return "site\tclass\tomega\trate\tpositive\n" + "".join(rows)


def simulate(
    scenario: str | Scenario = "w4",
    *,
    codons: int = 500,
    taxa: int = 30,
    tree: object = None,
    tree_length: float | None = None,
    kappa: float = 1.0,
    code: str | int | None = None,
    base_frequencies: Sequence[float] | None = None,
    seed: int | Sequence[int] = 1,
) -> Simulation:
    """Simulate one gene, by default in the design of Guindon, Black and Rodrigo (2006).

    Without `tree`, a random one of `taxa` tips is drawn; where the scenario needs a foreground,
    that is its longest branch. `base_frequencies` are T, C, A and G, for all three codon positions
    or for each in turn; without them, codons are equally frequent.
    """
    if isinstance(scenario, str):
        if scenario not in SCENARIOS:
            raise InputError(f"no scenario is called {scenario!r}; choose {', '.join(SCENARIOS)}")
        scenario = SCENARIOS[scenario]
    if codons < 1 or taxa < 2 or not 0 < kappa < np.inf or np.min(seed) < 0:
        raise InputError("simulation needs a codon, two taxa, kappa above 0 and a seed from 0 up")
    if tree_length is not None and not _SHORTEST_TREE <= tree_length <= _LONGEST_TREE:
        raise InputError(
            f"--tree-length must be from {_SHORTEST_TREE:g} to {_LONGEST_TREE:,} changes per codon"
        )
    rng = np.random.default_rng(seed)
    if tree is None:
        check_size_to_fit("the simulation", taxa, 3 * codons)
        topology = random_tree(taxa, rng, tree_length)
        names = tuple(f"t{tip}" for tip in range(1, taxa + 1))
        if scenario.branch_site:
            topology = replace(topology, foreground=topology.lengths == topology.lengths.max())
    else:
        topology, names = _given_tree(tree, tree_length, scenario)
        check_size_to_fit("the simulation", len(names), 3 * codons)

    genetic_code = find_code(code)
    bases = _base_table(base_frequencies)
    products = base_products(genetic_code, bases)
    rates = RateMatrix(genetic_code, CodonFrequencies("F3x4", products / products.sum(), bases))
    times = rates.times(topology.lengths, topology.foreground, kappa, scenario.mean_omegas)
    regimes, sites = scenario.draw(codons, rng)
    generators = rates.generator(kappa, np.arange(2.0))
    states = evolve(generators, rates.equilibrium, topology, times, sites, rng)
    data = CodonAlignment.of_states(genetic_code, names, states)
    return Simulation(data, topology, regimes, sites, scenario.positive(sites))


def _base_table(given: Sequence[float] | None) -> Floats:
    table = np.ones(4) if given is None else np.array(given, dtype=float)
    if table.size not in (4, 12) or not ((table > 0) & np.isfinite(table)).all():
        raise InputError("--base-frequencies takes 4 or 12 positive numbers, in the order T C A G")
    table = np.broadcast_to(table.reshape(-1, 4), (3, 4))
    return table / table.sum(axis=1, keepdims=True)


def _given_tree(
    given: object, length: float | None, scenario: Scenario
) -> tuple[Topology, tuple[str, ...]]:
    tree = load_tree(given)
    names = tuple(tree.nodes[tip].name for tip in tree.tips)
    topology, _ = match_tree(tree, names)
    if np.isnan(topology.lengths).any() or not topology.lengths.any():
        raise InputError("the tree needs a length on every branch, in changes per codon")
    if scenario.branch_site and not topology.foreground.any():
        raise InputError("this scenario needs a foreground: mark a branch of the tree with #1")
    if length is not None:
        topology = replace(topology, lengths=topology.lengths * length / topology.lengths.sum())
    if topology.lengths.max() > 50:
        raise InputError(
            "the tree has a branch of over 50 changes per codon; if it is in units of time, "
            "give its total length in changes per codon with --tree-length"
        )
    return topology, names
