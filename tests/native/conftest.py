import pytest

from fdr_plugin.simulation.genes import simulate


@pytest.fixture(scope="session")
def gene():
    return simulate("w10", taxa=8, codons=90, tree_length=3, seed=2)


@pytest.fixture
def gene_files(gene, tmp_path):
    """The arguments that give `fit` the gene."""
    (tmp_path / "gene.fasta").write_text(gene.fasta)
    (tmp_path / "gene.nwk").write_text(gene.newick)
    return tmp_path / "gene.fasta", "--tree", tmp_path / "gene.nwk"
