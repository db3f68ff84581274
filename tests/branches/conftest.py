import pytest

import fdr_plugin
from tests.verification import dna

TREE = (
    "(((a:0.1,b:0.1):0.1,(c:0.1,d:0.1):0.1):0.1,((e:0.3,f:0.1):0.1,g:0.1):0.1,(h:0.2,i:0.2):0.1);"
)


def in_clade(omegas, tree, design, rng):
    branches = tuple(node for node, tips in enumerate(tree.below) if tips <= set("abcd"))
    omegas[list(branches), ::12] = 20
    return branches


@pytest.fixture(scope="session")
def simulate():
    def simulate(episodes, number=0, design="plain", **more):
        episodes = in_clade if episodes == "abcd" else episodes
        settings = {"tree": TREE, "codons": 240, "selected_share": 0.1, "episode_omega": 20}
        return dna.simulate("tests", design, number, episodes=episodes, **settings | more)

    return simulate


@pytest.fixture(scope="session")
def fit(tmp_path_factory):
    def fit(gene, model="episodic", **options):
        alignment, _ = gene.write(tmp_path_factory.mktemp("gene"))
        tree = gene.marked_newick if model == "bsA" else gene.newick
        return fdr_plugin.fit(alignment, model=model, **{"tree": tree} | options)

    return fit


@pytest.fixture(scope="session")
def clade(simulate):
    return simulate("abcd")


@pytest.fixture(scope="session")
def found(fit, clade):
    return fit(clade)
