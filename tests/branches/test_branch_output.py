"""Branches in results, tables, trees and studies."""

import csv
import io
import json
from dataclasses import replace

import pytest

import fdr_plugin
from fdr_plugin import InputError
from fdr_plugin.core.branches import BranchPosterior, SitePosterior
from fdr_plugin.phylo.export import to_ete3
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.selection.branches import select_branches

KEYS = ["branch", "tips", "posterior", "q_value", "selected", "sites"]


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def without(gene, names):
    return replace(gene, sequences={n: s for n, s in gene.sequences.items() if n not in names})


def test_pairs_are_one_family_over_the_listed_branches():
    def branch(name, posterior, *chances):
        sites = [
            SitePosterior(site=site, posterior=chance, ancestral="K", derived="R")
            for site, chance in enumerate(chances, 1)
        ]
        return BranchPosterior(branch=name, tips=(name,), posterior=posterior, sites=tuple(sites))

    found = [branch("a", 1, 1, 1, 0.5), branch("b", 0.92, 0.88), branch("c", 0.8, 0.8)]
    a, b, c = select_branches(found, 0.05)
    assert (a.selected, b.selected, c.selected) == (True, True, False)
    assert [each.change for each in a.sites] == ["K1R", "K2R"]
    assert [each.q_value for each in b.sites] == [pytest.approx(0.04)]
    assert not c.sites


def test_json_has_every_branch_under_a_readable_name(found):
    branches = json.loads(found.render("json"))["results"][0]["branches"]
    assert all(list(each) == KEYS for each in branches)
    names = [*"abcdefghi", "a+b", "c+d", "e+f", "h+i", "e+f+g", "a+c (4 tips)"]
    assert [each["branch"] for each in branches] == names
    assert branches[-1]["tips"] == list("abcd")
    assert all(each["selected"] == (each["q_value"] <= 0.05) for each in branches)


def test_a_saved_result_gives_its_branches_at_another_level(found, tmp_path):
    found.write(saved := tmp_path / "saved.json")
    assert fdr_plugin.select(saved)[0].branches == found[0].branches
    wider = fdr_plugin.select(saved, alpha=0.2)[0].branches
    assert sum(len(b.sites) for b in wider) > sum(len(b.sites) for b in found[0].branches)
    narrowed = fdr_plugin.select(saved, sites="1-100")[0].branches
    assert max(each.site for branch in narrowed for each in branch.sites) <= 100


def test_the_table_and_the_summary_name_the_changes(found):
    best = min(found[0].branches, key=lambda each: each.q_value)
    [row] = [row for row in rows(found.render("branches")) if row["branch"] == best.branch]
    assert row["changes"].split() == [each.change for each in best.sites] != []
    assert f"{best.branch}, q = {best.q_value:.2g}: {best.sites[0].change}" in found.render()


def test_the_fitted_tree_carries_the_posteriors(found):
    tree, by_name = found[0].fitted_tree(), {each.branch: each for each in found[0].branches}
    assert (tree & "a").posterior == by_name["a"].posterior
    assert (tree & "a").sites == [each.site for each in by_name["a"].sites]
    written = type(tree)(found.render("nhx"))
    assert float((written & "a").q_value) == by_name["a"].q_value
    assert sorted(float(node.posterior) for node in written.iter_descendants()) == sorted(
        each.posterior for each in by_name.values()
    )


def test_an_evoltree_is_fitted_with_a_node_as_foreground(fit, clade, tmp_path):
    from ete3 import EvolTree

    alignment, _ = clade.write(tmp_path)
    tree = EvolTree(clade.newick)
    with pytest.raises(InputError, match="link_to_alignment"):
        fdr_plugin.fit(tree)
    tree.link_to_alignment(str(alignment))
    node = tree.get_common_ancestor("a", "b")
    [selection] = fdr_plugin.fit(tree, model="bsA.ab", foreground=node)
    [same] = fit(clade, "bsA", foreground="a+b")
    assert selection.evidence.values == pytest.approx(same.evidence.values, abs=1e-6)
    [marked] = [each for each in selection.fitted_tree().traverse() if hasattr(each, "posterior")]
    assert marked.posterior == selection.evidence.details["robust"]["has_selection"]
    assert fdr_plugin.fit(tree, model="M2", posterior="beb")[0].evidence.model == "M2a"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"posterior": "beb"}, "has no beb posterior"),
        ({"null": "M7"}, "no null"),
        ({"model": "episodic,M2a"}, "fit it alone"),
    ],
)
def test_what_episodic_lacks_is_refused(fit, clade, options, cause):
    with pytest.raises(InputError, match=cause):
        fit(clade, **options)


def test_the_bootstrap_takes_the_robust_branch_site_posterior(fit, clade):
    [selection] = fit(clade, "bsA", method="bootstrap", replicates=4)
    assert selection.evidence.posterior_type == "robust"
    assert clade.positive[selection.selected].sum() >= 0.8 * selection.selected.sum() >= 12


@pytest.mark.parametrize(
    ("wanted", "names", "expected"),
    [
        ("a+c", "bdefgh", [{"b", "d"}]),
        ("clade:a+c", "bdefgh", [{"b"}, {"d"}, {"b", "d"}]),
        ("a+b", "bcdeh", [{"b"}]),
    ],
)
def test_a_species_trees_foreground_outlasts_its_named_tips(clade, wanted, names, expected):
    topology, _ = match_tree(load_tree(clade.newick), list(names), [wanted], needs_foreground=True)
    nodes = to_ete3(topology, names).traverse("postorder")
    assert [set(node.get_leaf_names()) for node in nodes if hasattr(node, "mark")] == expected


@pytest.fixture(scope="module")
def genes(tmp_path_factory, simulate, clade):
    folder = tmp_path_factory.mktemp("genes")
    every = {
        "7": clade,
        "partial": without(clade, "ah"),
        "lacking": without(simulate(None), "abcd"),
    }
    for name, gene in every.items():
        (folder / f"{name}.fasta").write_text(gene.fasta)
    return folder


def test_a_study_lists_gene_and_branch_pairs(genes, clade, tmp_path):
    options = {"out": tmp_path, "tree": clade.newick, "model": "episodic", "jobs": 1}
    scan = fdr_plugin.scan(genes, **options)
    assert scan.rule == "shared-prior"
    table = rows((tmp_path / "branches.tsv").read_text())
    listed = [row for row in table if row["selected"] == "true"]
    assert len(table) == 15 + 11 + 7
    assert {row["gene"] for row in listed} == {"7", "partial"}
    assert sum(1 - float(row["posterior"]) for row in listed) <= 0.05 * len(listed)
    assert f"Branches selected: {len(listed)} of 33" in scan.summary()
    assert fdr_plugin.Scan.open(tmp_path).branches()["gene"] == [row["gene"] for row in table]
    scan.report(page := tmp_path / "study.html")
    assert "The branches of all genes formed a family" in page.read_text()
    again = fdr_plugin.scan(genes, alpha=0.3, **options)
    assert again.n_reused == 3
    assert sum(again.branches()["selected"]) > len(listed)


def test_one_foreground_serves_a_study(genes, clade, tmp_path):
    (tmp_path / "species.nwk").write_text(clade.newick)
    options = {"tree": tmp_path / "species.nwk", "model": "bsA", "foreground": "clade:a+c"}
    scan = fdr_plugin.scan(genes, out=tmp_path / "out", jobs=1, **options)
    assert scan.rule == "shared-prior"
    assert list(scan.failures) == ["lacking"]
    assert "lacks the foreground" in scan.failures["lacking"]
    chosen = dict(zip(scan.genes["gene"], scan.genes["selected"], strict=True))
    assert chosen == {"7": True, "lacking": None, "partial": True}
    assert not (tmp_path / "out" / "branches.tsv").exists()


@pytest.mark.parametrize("posterior", ["beb", "neb"])
def test_a_saved_episodic_fit_has_only_the_robust_posterior(found, posterior, tmp_path):
    found.write(saved := tmp_path / "fit.json")
    with pytest.raises(fdr_plugin.InputError, match="--posterior takes robust"):
        fdr_plugin.select(saved, posterior=posterior)


def test_two_branch_models_are_not_called_one_method(clade, tmp_path):
    alignment, _ = clade.write(tmp_path)
    fits = [
        fdr_plugin.fit(alignment, tree=clade.marked_newick, model=model)
        for model in ("bsA", "episodic")
    ]
    assert "one method" not in " ".join(fdr_plugin.compare(fits).notes)


def test_changes_are_said_to_be_columns_beside_residue_numbers(found):
    said = "numbered by alignment column"
    assert said not in found.render("html")
    assert said in fdr_plugin.select(found, reference="a", offset=100).render("html")
