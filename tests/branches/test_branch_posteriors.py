"""What the branch posteriors list, and what they must not."""

from dataclasses import replace

import numpy as np
import pytest
from Bio.Seq import Seq

from fdr_plugin.posterior.branches import prior
from fdr_plugin.posterior.branches.cuts import by_branch
from fdr_plugin.posterior.branches.hypotheses import over_lengths
from fdr_plugin.posterior.branches.substitution import Substitution
from fdr_plugin.posterior.own_fit import screened
from fdr_plugin.posterior.study import StatedKinds
from tests.verification.branches import frameshifted
from tests.verification.dna import generator


def listed(selection):
    return {each.branch: each for each in selection.branches if each.selected}


def true_sites(gene):
    return set((np.flatnonzero(gene.positive) + 1).tolist())


def test_a_clade_gives_its_sites_and_branches(found, clade):
    sites, branches = set(found[0].selected_sites), listed(found[0])
    assert len(sites & true_sites(clade)) > len(true_sites(clade)) / 2
    assert len(sites - true_sites(clade)) <= 2
    assert len(branches) > 1
    assert all(set(each.tips) <= set("abcd") for each in branches.values())
    assert all(site.ancestral != site.derived for b in branches.values() for site in b.sites)


def test_branches_that_meet_agree_on_their_ancestor(found):
    inferred = {
        each.branch: {site.site: site for site in each.sites}
        for each in found[0].evidence.branch_posteriors
    }
    ancestors = [
        (site.ancestral, inferred[sister][number].ancestral)
        for tip, sister in ("ab", "cd")
        for number, site in inferred[tip].items()
        if number in inferred[sister]
    ]
    assert ancestors
    assert all(one == other for one, other in ancestors)


def test_a_lineage_is_named_with_its_changes(fit, simulate):
    gene = simulate("lineage", codons=400)
    branches = listed(fit(gene, alpha=0.1)[0])
    assert list(branches) == ["e"]
    sites, protein = branches["e"].sites, Seq(gene.sequences["e"]).translate()
    assert len({each.site for each in sites} & true_sites(gene)) >= 0.8 * len(sites) >= 4
    assert all(each.derived == protein[each.site - 1] != each.ancestral for each in sites)


def test_a_given_foreground_gives_its_sites(fit, clade):
    [selection] = fit(clade, "bsA")
    assert selection.evidence.posterior_type == "robust"
    assert len(set(selection.selected_sites) & true_sites(clade)) > len(true_sites(clade)) / 2
    assert len(set(selection.selected_sites) - true_sites(clade)) <= 2
    table = selection.table(np.flatnonzero(selection.selected))
    assert (np.array(table["nonsynonymous_rate"]) > 3 * np.array(table["synonymous_rate"])).all()
    test = selection.evidence.lrt
    assert test.chi_square_p_value == pytest.approx(2 * test.p_value, rel=1e-9, abs=0)


@pytest.mark.parametrize("model", ["bsA", "episodic"])
@pytest.mark.parametrize(
    ("episodes", "design"), [("relaxed", "plain"), ("relaxed-clade", "plain"), (None, "multiple")]
)
def test_no_selection_gives_no_list(fit, simulate, model, episodes, design):
    [selection] = fit(simulate(episodes, design=design), model)
    assert not selection.selected_sites
    assert not listed(selection)


def test_selection_on_the_whole_tree_is_not_the_foregrounds(fit, simulate):
    gene = simulate(None, selection=True, selected_omega=10)
    assert not fit(gene, "bsA")[0].selected_sites
    assert len(set(fit(gene)[0].selected_sites) & true_sites(gene)) >= 12


def test_weak_selection_on_the_whole_tree_is_not_lost(fit, simulate):
    gene = simulate(None, selection=True, selected_omega=2.5, selected_share=0.2, length=8)
    [by_site], [episodic] = fit(gene, "M2a"), fit(gene)
    assert len(episodic.selected_sites) >= 0.8 * len(by_site.selected_sites) > 0


def test_a_frameshift_on_the_foreground_is_masked_and_not_listed(fit, simulate):
    [selection] = fit(frameshifted(simulate(None), generator("tests")), "bsA")
    assert {each.sequence for each in selection.evidence.masked} == {"e"}
    assert not selection.selected_sites


def test_rooting_and_order_change_nothing(fit, found, clade):
    turned = replace(clade, sequences=dict(reversed(clade.sequences.items())))
    [other] = fit(turned, tree="(a,(b,((d,c),((i,h),(g,(f,e))))));")
    np.testing.assert_allclose(other.evidence.values, found[0].evidence.values, atol=1e-6)
    for one, same in zip(other.branches, found[0].branches, strict=True):
        assert (one.branch, one.posterior) == (same.branch, pytest.approx(same.posterior, abs=1e-6))
        assert [each.change for each in one.sites] == [each.change for each in same.sites]


def test_a_foreground_limits_the_candidates_and_the_sites(fit, clade):
    [selection] = fit(clade, foreground=["clade:h+i", "g"])
    assert [each.branch for each in selection.branches] == ["g", "h", "i", "h+i"]
    assert not listed(selection)
    assert not selection.selected_sites
    assert selection.evidence.details["robust"]["has_selection"] < 0.5


@pytest.mark.parametrize("model", ["bsA", "episodic"])
def test_a_foreground_may_start_at_the_root(fit, simulate, model):
    gene = simulate("lineage", codons=400)
    [selection] = fit(gene, model, tree="(e,(f,(g,((h,i),((a,b),(c,d))))));", foreground="e")
    assert selection.evidence.details["robust"]["has_selection"] > 0.95
    assert not selection.evidence.masked


def test_one_pass_gives_what_a_pass_for_each_branch_would(found):
    gene = screened(found[0].evidence.reading, found.options)
    model = replace(Substitution.of(gene.fitted, gene.callable), rates=np.array([1, 2.0]))
    classes = np.full((2, prior.N_UNSELECTED), 0.1)
    table = by_branch(model, classes, model.unselected)

    def slowly(branch, omegas):
        def matrices(tree, rate):
            every = model.unselected(tree, rate)
            time = rate * prior.STRETCHES[1] * model.times(tree)[[branch]]
            every[:, branch] = model.matrices(time)[omegas, 0]
            return every

        return np.tensordot(classes, model.likelihoods(matrices))

    for branch, place in enumerate(model.splits.of_tree[0]):
        own = slowly(branch, np.arange(prior.N_UNSELECTED))
        np.testing.assert_allclose(table[place, 0, 1], own, rtol=1e-3)
        error = np.abs(np.log(table[place, -1, 1] / slowly(branch, -1)))
        assert error.max() < (1e-3 if branch < len(gene.fitted.data.names) else 0.15)


@pytest.mark.parametrize("changes", [20, 2000])
def test_the_length_is_integrated_out_between_its_nodes(changes):
    def height(stretch, expected):
        return changes * np.log(stretch) - expected * stretch

    fine = np.geomspace(prior.STRETCHES[0], prior.STRETCHES[-1], 4000)
    rates = changes / np.array([[0.6], [0.72]])
    exact = np.logaddexp.reduce(height(fine, rates), axis=1)
    evidence, _ = over_lengths(height(prior.STRETCHES, rates))
    assert np.diff(evidence) == pytest.approx(np.diff(exact), abs=0.05)


def test_a_root_on_the_foreground_gives_the_unrooted_trees_list(fit, simulate):
    gene, rest = simulate("lineage"), "f,(g,(((a,b),(c,d)),(h,i)))"
    (rooted,) = fit(gene, "bsA", tree=f"(e #1,({rest}));")
    (unrooted,) = fit(gene, "bsA", tree=f"(e #1,{rest});")
    assert unrooted.evidence.values.max() > 0.5
    assert rooted.evidence.values == pytest.approx(unrooted.evidence.values, abs=1e-6)
    assert ["The root lies" in " ".join(each.notes) for each in (rooted, unrooted)] == [True, False]


def test_plainly_selected_genes_do_not_vouch_for_the_rest():
    sure, doubtful = [1e-4, 0.9999], [0.75, 0.25]
    support = np.array([sure] * 160 + [doubtful] * 40)
    kinds = StatedKinds(np.array([0.5, 0.5]), np.array([0.0, 1]))
    assert kinds.has_selection(kinds.in_study(support))[-1] < 1 / 3
