"""Runs that come as ete3 or Biopython objects."""

import pytest

import fdr_plugin
from fdr_plugin.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore")


def evidence_of(given):
    return [selection.evidence for selection in fdr_plugin.select(given, posterior="beb")]


@pytest.fixture
def tree(tmp_path):
    from ete3 import EvolTree

    tree = EvolTree("((alder,cedar),fir,oak);")
    tree.workdir = str(tmp_path / "ete")
    return tree


def test_run_model(tree, run_copy, codeml):
    tree.execpath = str(codeml.parent)
    rows = (run_copy("m8") / "alignment.phy").read_text().splitlines()[1:]
    tree.link_to_alignment("".join(">{}\n{}\n".format(*row.split()) for row in rows))
    tree.run_model("M1")
    tree.run_model("M2")
    (evidence,) = evidence_of(tree)
    assert evidence.values.tolist() == tree.get_evol_model("M2").sites["BEB"]["p2"]
    assert evidence.lrt.null_lnL == tree.get_evol_model("M1").lnL
    assert evidence.sites.tolist() == list(range(1, 41))
    tree.workdir += "-gone"
    (held,) = evidence_of(tree)
    assert (held.values.tolist(), held.lrt) == (evidence.values.tolist(), evidence.lrt)
    assert any("ete3 does not keep" in note for note in set(held.notes) - set(evidence.notes))


@pytest.mark.parametrize("to", ["ete/anything", "elsewhere"])
def test_a_linked_model(tree, run_copy, read, to):
    folder = run_copy("stop-echoed", to=to)
    tree.link_to_evol_model(str(folder / "mlc"), "M2")
    (evidence,) = evidence_of(tree)
    assert evidence.values.tolist() == read(folder)[0].values.tolist()
    assert evidence.values.tolist() != tree.get_evol_model("M2").sites["BEB"]["pv"]


def test_every_fit_of_a_linked_file_is_read(tree, run_copy):
    tree.link_to_evol_model(str(run_copy("two-data-sets", to="ete/both") / "mlc"), "M2")
    assert [len(evidence.values) for evidence in evidence_of(tree)] == [37, 40]


def test_a_model_that_ete3_mistook_is_refused(tree, run_copy):
    tree.link_to_evol_model(str(run_copy("stop-echoed") / "mlc"), "M8")
    with pytest.raises(InputError, match="not one whole fit of M8"):
        evidence_of(tree)


def test_a_tree_without_a_model(tree):
    with pytest.raises(InputError, match="run_model"):
        evidence_of(tree)


def test_biopython_codeml_with_its_output_outside_the_working_folder(run_copy, read, tmp_path):
    from Bio.Phylo.PAML.codeml import Codeml

    folder = run_copy("cleaned")
    (expected,) = read(folder)
    run = Codeml(working_dir=str(folder), out_file=str(tmp_path / "gene.txt"))
    with pytest.raises(InputError, match=r"run\(\)"):
        evidence_of(run)
    (folder / "mlc").rename(run.out_file)
    (evidence,) = evidence_of(run)
    assert evidence.values.tolist() == expected.values.tolist()
    assert evidence.sites.tolist() == expected.sites.tolist()


def test_a_model_linked_twice_under_one_name(tree, run_copy):
    for place in ("first", "second"):
        tree.link_to_evol_model(str(run_copy("stop-echoed", to=place) / "mlc"), "M2")
    assert [evidence.model for evidence in evidence_of(tree)] == ["M2a", "M2a"]
