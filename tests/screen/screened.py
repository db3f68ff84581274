"""Simulated genes, as the screen takes them."""

import numpy as np

from fdr_plugin.codon.genetic_code import genetic_code
from fdr_plugin.codon.segments import Segment
from fdr_plugin.phylo.alignment import Alignment
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.screen.trees import check_trees
from fdr_plugin.screen.unrooted import splits


def encoded(sequences):
    alignment = Alignment(names=tuple(sequences), sequences=tuple(sequences.values()))
    return encode(alignment, genetic_code(1))


def topology(newick, data):
    return match_tree(load_tree(newick), data.names)[0]


def checked(data, newick, keep_tree=False):
    given = Segment(np.arange(data.n_sites), topology(newick, data))
    return check_trees(data, [given], keep_tree=keep_tree)


def same_splits(tree, newick, data):
    return set(splits(tree)) == set(splits(topology(newick, data)))
