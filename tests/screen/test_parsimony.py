import itertools

import numpy as np
import pytest

from fdr_plugin.codon.topology import Topology
from fdr_plugin.screen.columns import BASE_BITS, Columns
from fdr_plugin.screen.parsimony import count_changes
from fdr_plugin.screen.tree_search import FAR, build_tree, shorten
from fdr_plugin.screen.unrooted import canonical, splits
from fdr_plugin.simulation.random_trees import random_tree
from tests.screen.screened import encoded, topology
from tests.verification import dna


def test_counts_equal_the_best_of_all_histories():
    parents = np.array([7, 7, 7, 8, 8, 9, 9, 9, 9])
    tree = Topology(parents, np.ones(9), np.zeros(9, dtype=bool))
    sets = np.random.default_rng(1).choice([1, 2, 4, 8, 3, 10, 15], (7, 300)).astype(np.uint8)
    histories = (
        np.vstack([sets, np.tile(np.array(forks)[:, None], 300)])
        for forks in itertools.product(BASE_BITS, repeat=3)
    )
    fewest = np.min([((each[:-1] & each[parents]) == 0).sum(axis=0) for each in histories], axis=0)
    assert count_changes(sets, tree).tolist() == fewest.tolist()


def test_only_columns_that_can_tell_trees_apart_are_kept():
    columns = Columns.of(
        encoded({"a": "AAACCA", "b": "AAGCCA", "c": "CAGC-C", "d": "CAACNN", "e": "AATCAG"})
    )
    assert columns.positions.tolist() == [0, 2]
    assert columns.third.tolist() == [False, True]


@pytest.mark.parametrize("number", range(5))
def test_a_search_ends_where_no_exchange_of_neighbours_helps(number):
    rng = np.random.default_rng(number)
    sets = rng.choice(BASE_BITS, (12, 41))
    start = canonical(random_tree(12, rng))
    found = shorten(sets, start, FAR)
    length = count_changes(sets, found).sum()
    assert length < count_changes(sets, start).sum()
    for fork in range(12, len(found.parents)):
        sister = next(node for node in found.children[found.parents[fork]] if node != fork)
        for child in found.children[fork]:
            parents = found.parents.copy()
            parents[[child, sister]] = parents[[sister, child]]
            rival = canonical(Topology(parents, found.lengths, found.foreground))
            assert count_changes(sets, rival).sum() >= length


@pytest.mark.parametrize("taxa", [4, 16, 80])
def test_a_built_tree_is_as_short_as_the_true_one(taxa):
    gene = dna.simulate("test", taxa=taxa, codons=300, length=taxa / 8)
    data = encoded(gene.sequences)
    sets, true = Columns.of(data).sets, topology(gene.newick, data)
    built = build_tree(sets)
    assert count_changes(sets, built).sum() <= count_changes(sets, true).sum()
    assert len(set(splits(true)) - set(splits(built))) <= 0.15 * taxa
