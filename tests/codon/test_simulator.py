import subprocess

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from fdr_plugin.codon.frequencies import CodonFrequencies, base_products
from fdr_plugin.codon.genetic_code import ALL_CODONS, genetic_code
from fdr_plugin.phylo.alignment_files import load_alignment
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.random_trees import random_tree
from fdr_plugin.simulation.scenarios import custom_scenario
from tests.codon.slow_likelihood import rate_matrix

CODE = genetic_code(1)
BASES = [0.15, 0.25, 0.35, 0.25]
TREE = "((a:0.3,b:0.1):0.2,c:0.6,d:0.05);"
CODONS = 9000


@pytest.fixture(scope="module")
def evolved(evolver, tmp_path_factory):
    """PAML's simulation of omega 0.1, 1 and 4 with kappa 3."""
    folder = tmp_path_factory.mktemp("evolver")
    products = base_products(CODE, np.tile(BASES, (3, 1)))
    frequencies = dict(zip(CODE.codons, products / products.sum(), strict=True))
    table = " ".join(f"{frequencies.get(codon, 0):.10f}" for codon in ALL_CODONS)
    symbols = []
    # Debian's evolver has no site classes, so each is run alone, on its share of the tree.
    flows = np.array([mean_rate(omega) for omega in (0.1, 1, 4)])
    shares = np.array([0.5, 0.4, 0.1])
    for seed, omega, share, flow in zip((11, 13, 15), (0.1, 1, 4), shares, flows, strict=True):
        length = 1.25 * flow / (shares @ flows)
        settings = (
            f"0\n{seed}\n4 {int(CODONS * share)} 1\n{length}\n{TREE}\n{omega}\n3\n{table}\n0\n"
        )
        (folder / "settings").write_text(settings)
        subprocess.run([evolver, "6", "settings"], cwd=folder, check=True, capture_output=True)
        alignment = load_alignment(next(folder.glob("mc.*[lt]")))
        symbols.append(encode(alignment, CODE).symbols[np.argsort(alignment.names)])
    return np.hstack(symbols)


def mean_rate(omega):
    bases = np.tile(BASES, (3, 1))
    pi = base_products(CODE, bases) / base_products(CODE, bases).sum()
    return -pi @ np.diag(rate_matrix(CODE, CodonFrequencies("F3x4", pi, bases), 3, omega))


def same_distribution(ours, theirs):
    """The least p-value over which tips agree, and over the kinds of difference between two."""

    def features(symbols):
        a, b, c, d = symbols
        amino_acids = np.array(list(CODE.amino_acids))
        letters = np.array([["TCAG".index(base) for base in codon] for codon in CODE.codons])
        differences = (letters[a] != letters[c]).sum(axis=1)
        transversion = (letters[a] // 2 != letters[c] // 2).any(axis=1)
        return [
            8 * (a == b) + 4 * (c == d) + 2 * (a == d) + (b == c),
            4 * differences + 2 * transversion + (amino_acids[a] != amino_acids[c]),
            c,
        ]

    p_values = []
    for pair in zip(features(ours), features(theirs), strict=True):
        table = np.array([np.bincount(each, minlength=64) for each in pair])
        p_values.append(chi2_contingency(table[:, table.sum(axis=0) >= 10]).pvalue)
    return min(p_values)


@pytest.mark.parametrize(
    ("omegas", "kappa", "agrees"),
    [([0.1, 1, 4], 3, True), ([0.1, 1, 4], 2, False), ([0.3, 1, 3], 3, False)],
)
def test_simulations_match_evolver_only_under_its_settings(evolved, omegas, kappa, agrees):
    scenario = custom_scenario(omegas, [0.5, 0.4, 0.1])
    gene = simulate(scenario, tree=TREE, codons=CODONS, kappa=kappa, base_frequencies=BASES)
    assert (same_distribution(gene.data.symbols, evolved) > 0.001) == agrees


def test_random_trees_are_unrooted_binary_trees_of_the_papers_length():
    trees = [random_tree(30, np.random.default_rng(seed)) for seed in range(200)]
    for tree in trees:
        assert sorted(map(len, tree.children)) == [0] * 30 + [2] * 27 + [3]
        assert (tree.parents > np.arange(57)).all()
    totals = [tree.lengths.sum() for tree in trees]
    assert 0.1 <= min(totals) < 0.4
    assert 4.7 < max(totals) <= 5


def test_with_synonymous_variation_a_site_must_outrun_the_neutral_rate_and_its_own():
    gene = simulate("syn-w4", taxa=3, codons=20_000)
    np.testing.assert_array_equal(gene.positive, (gene.regimes == 2) & (gene.sites.rates < 4))
    assert not gene.positive[gene.regimes == 2].all()
    assert gene.sites.rates.var() == pytest.approx(0.5, abs=0.08)
