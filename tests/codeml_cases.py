"""Varied simulated genes on which the native engine must agree with codeml."""

from dataclasses import dataclass, replace

import numpy as np

from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.scenarios import SCENARIOS
from tests.peers import real_gene, simulated_gene

SITE_SCENARIOS = [name for name, scenario in SCENARIOS.items() if not scenario.branch_site]
MODEL_CYCLE = ["M2a", "M8", "bsA", "M2a", "M3", "M2a", "M8"]


@dataclass
class Case:
    name: str
    alignment: str
    tree: str
    model: str
    codon_freq: int = 2
    code: int = 1
    fix_lengths: bool = False


def real_case(name, model):
    return Case(name, *real_gene(name), model)


def varied_case(number):
    """Cycles through models, scenarios and frequencies; some have gaps or another genetic code."""
    rng = np.random.default_rng([2006, number])
    model = MODEL_CYCLE[number % len(MODEL_CYCLE)]
    code = 2 if number % 5 == 4 else 1
    gene = simulate(
        "branch-site" if model == "bsA" else SITE_SCENARIOS[number % len(SITE_SCENARIOS)],
        taxa=int(rng.integers(4, 8 if model == "M8" else 13)),
        codons=int(rng.integers(60, 250)),
        kappa=rng.uniform(1, 5),
        code=code,
        base_frequencies=rng.dirichlet([12] * 4, 3).ravel(),
        seed=[2006, number, 1],
    )
    if number % 3 == 1:
        gaps = rng.random(gene.data.symbols.shape) < 0.08
        symbols = np.where(gaps, gene.data.gap, gene.data.symbols)
        gene = replace(gene, data=replace(gene.data, symbols=symbols))
    alignment, tree = simulated_gene(gene)
    if number % 6 == 1:
        alignment = alignment.replace("GCA", "GCN", 3).replace("CCA", "CYA", 3)
    return Case(f"simulated-{number}", alignment, tree, model, number % 6, code)
