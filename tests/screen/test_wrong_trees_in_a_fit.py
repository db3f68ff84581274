"""A gene without selection gets no list, whatever tree comes with it."""

import re

import numpy as np
import pytest

import fdr_plugin
from fdr_plugin.screen import trees
from tests.native.test_given_trees import FASTA, GARD, NEXUS
from tests.verification import dna


@pytest.fixture(scope="module")
def null_gene():
    return dna.simulate("test", taxa=20, codons=200, length=3)


def wrong_tree(gene, kind):
    """The FASTA is in the order t1, t10, t11, which is not that of the numbers."""
    return {
        "star": f"({','.join(gene.tree.tips)});",
        "shuffled": re.sub(r"t(\d+)", lambda tip: f"t{21 - int(tip[1])}", gene.newick),
        "numbered": gene.newick.replace("t", ""),
    }[kind]


@pytest.mark.parametrize("kind", ["star", "shuffled", "numbered"])
def test_a_wrong_tree_makes_no_sites(null_gene, kind, tmp_path):
    path = tmp_path / "gene.fasta"
    path.write_text(
        "".join(f">{name}\n{row}\n" for name, row in sorted(null_gene.sequences.items()))
    )
    (result,) = fdr_plugin.fit(path, tree=wrong_tree(null_gene, kind))
    notes = " ".join(result.notes)
    assert not result.selected.any()
    assert np.max(result.evidence.posteriors["beb"]) > 0.95
    assert "rejected the given topology" in notes
    assert ("by position" in notes) == (kind == "numbered")
    forks = [node for node in result.fitted_tree().traverse() if not node.is_leaf()]
    sides = {frozenset(node.get_leaf_names()) for node in forks}
    pairs = [frozenset(tips) for tips in null_gene.tree.below if len(tips) == 2]
    assert np.mean([pair in sides for pair in pairs]) > 0.5


def test_keep_tree_holds_even_a_star(null_gene, cli, tmp_path):
    alignment, tree = null_gene.write(tmp_path)
    tree.write_text(wrong_tree(null_gene, "star"))
    (result,) = cli("fit", alignment, "--tree", tree, "--keep-tree", "--format", "json").json[
        "results"
    ]
    (segment,) = result["details"]["robust"]["segments"]
    assert segment["tree"].count("(") == 1
    assert "the gene rejects the tree" in " ".join(result["notes"])


def test_found_breakpoints_are_saved_and_read_back(cli, tmp_path):
    saved = tmp_path / "fit.json"
    assert cli("fit", FASTA, "--tree", GARD / "gene.nwk", "--output", saved).code == 0
    assert fdr_plugin.select(saved)[0].evidence.breakpoints == pytest.approx((100, 210), abs=2)


@pytest.mark.parametrize("keep_tree", [False, True])
def test_gards_breakpoints_are_kept(keep_tree):
    assert fdr_plugin.fit(NEXUS, keep_tree=keep_tree)[0].evidence.breakpoints == (99, 208)


def test_a_withheld_gene_has_no_list_and_says_why(monkeypatch):
    assert fdr_plugin.fit(NEXUS)[0].selected.any()
    monkeypatch.setattr(trees, "_TOO_DENSE", -np.inf)
    (result,) = fdr_plugin.fit(NEXUS)
    assert not result.selected.any()
    assert "No site is listed: crossovers are too dense" in " ".join(result.notes)


@pytest.mark.parametrize("posterior", ["beb", "neb"])
def test_a_saved_fit_with_partitions_takes_no_posterior_of_one_tree(posterior, tmp_path):
    fdr_plugin.fit(NEXUS).write(saved := tmp_path / "fit.json")
    with pytest.raises(fdr_plugin.InputError, match="take one tree"):
        fdr_plugin.select(saved, posterior=posterior)
