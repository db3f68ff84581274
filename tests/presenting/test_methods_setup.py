"""The methods paragraph names the foreground, the tested branches and the genetic code."""

import json
import shutil
from pathlib import Path

import pytest

from fdr_plugin import fit, select
from fdr_plugin.output.report.methods import methods_paragraph
from fdr_plugin.phylo.foreground import describe_foreground
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree

RUNS = Path(__file__).parents[1] / "codeml" / "runs"
FEL = Path(__file__).parents[2] / "examples/hyphy/gene.fasta.FEL.json"


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ("((a#1,b),c#1,d);", "the branches to a and c"),
        ("((a,b)#1,c,d);", "the branch to the clade of a and b"),
        ("((a,b)$1,c,d);", "the branch to the clade of a and b, with every branch in it"),
        ("((a#1,b)#1,c,d);", "the branch to a; and the branch to the clade of a and b"),
    ],
)
def test_a_foreground_in_words(tree, words):
    assert describe_foreground(match_tree(load_tree(tree), "abcd")[0], "abcd") == words


def test_the_foreground_of_a_run_and_of_a_fit(tmp_path):
    run = shutil.copytree(RUNS / "branch-site", tmp_path / "run")
    for call in (select, fit):
        paragraph = methods_paragraph(call(run, posterior="beb")[0])
        assert "The foreground was the branch to the clade of alder and cedar." in paragraph
    (run / "tree.nwk").unlink()
    assert "as labelled in the run's" in methods_paragraph(select(run, posterior="beb")[0])


def test_a_runs_genetic_code():
    [selection] = select(RUNS / "m3-mitochondrial", posterior="neb")
    assert "NCBI genetic code 2" in methods_paragraph(selection)


def test_hyphys_branches_and_code(tmp_path):
    tested = {"tested": {"0": {"Node1": "test", "t1": "background"}}}
    (tmp_path / "g.json").write_text(json.dumps(json.loads(FEL.read_text()) | tested))
    paragraph = methods_paragraph(select(tmp_path / "g.json", code="Flatworm-mtDNA")[0])
    assert "limited to 1 of 2 branches (Node1)" in paragraph
    assert "NCBI genetic code 14" in paragraph
