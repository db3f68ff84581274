from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

import fdr_plugin
from fdr_plugin.codon.mixture import SiteClasses
from fdr_plugin.phylo.encoding import decode
from fdr_plugin.posterior.robust import prior
from fdr_plugin.posterior.robust.explanations import explain
from fdr_plugin.posterior.robust.from_fit import rate_table
from fdr_plugin.posterior.robust.from_grid import table_from_grid
from fdr_plugin.posterior.robust.posterior import RobustPosterior, tempered
from fdr_plugin.posterior.robust.study import N_KINDS, has_selection, study_support, summarise
from fdr_plugin.posterior.robust.weights import integrate_weights
from fdr_plugin.scanning.rules import shared_prior_rule
from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.scenarios import SCENARIOS
from tests.peers import REAL_GENES

EXAMPLES = Path(__file__).parents[2] / "examples"


def fitted(scenario):
    gene = simulate(scenario, taxa=16, codons=400, tree_length=5)
    (result,) = fdr_plugin.fit(decode(gene.data), tree=gene.newick)
    return gene, result


@pytest.fixture(scope="module")
def varying():
    return fitted("rates-null")


@pytest.fixture(scope="module")
def selected():
    return fitted("w4")


def test_rate_variation_fools_beb_but_not_the_robust_posterior(varying):
    _, result = varying
    assert fdr_plugin.select(result, posterior="beb")[0].selected.any()
    assert not result.selected.any()
    assert result.evidence.details["robust"]["rate_variation"] > 0.99
    assert 1 < result.evidence.details["robust"]["gamma_shape"] < 4


def test_with_equal_rates_it_is_close_to_beb(selected):
    gene, result = selected
    evidence = result.evidence
    assert evidence.details["robust"]["rate_variation"] < 0.2
    assert np.abs(evidence.values - evidence.columns["posterior_beb"]).mean() < 0.03
    assert gene.positive[result.selected].mean() > 0.8


def test_the_mean_rate_makes_up_for_branches_that_a_fit_shortens():
    gene = simulate("rates-w4", taxa=6, codons=3000, tree_length=5)
    model = fdr_plugin.fit(decode(gene.data), tree=gene.newick)[0].evidence.reading.model
    tree, omegas = gene.topology, SCENARIOS["rates-w4"].mean_omegas
    true_mean = (
        model.rates.times(tree.lengths, tree.foreground, 1, omegas).sum() / model.times.sum()
    )
    explanations = explain(rate_table(model), np.ones(3000), for_study=False)
    best = max(explanations, key=lambda each: each.log_joint.max())
    assert true_mean > 1.15
    assert best.rate_weights @ prior.RATES == pytest.approx(true_mean, abs=0.1)


def test_interpolated_likelihoods_are_near_the_computed_ones(selected):
    model = selected[1].evidence.reading.model
    rates, omegas = np.array([0.5, 1.4, 3]), np.array([0.1, 0.7, 3, 7])
    classes = replace(SiteClasses.of(np.tile(omegas, 3)), rates=np.repeat(rates, 4))
    exact = model.site_log_likelihoods(classes).reshape(3, 4, -1)
    errors = np.abs(rate_table(model).at(rates, rates[:, None] * omegas) - exact)
    assert errors[exact > exact.max(axis=(0, 1)) - 5].mean() < 0.03


def test_laplaces_method_ranks_candidates_as_plain_integration_does():
    rng = np.random.default_rng(1)
    changes = rng.poisson(2 * rng.choice([0.05, 1, 4], 60, p=[0.5, 0.35, 0.15]))
    means = 2 * prior.OMEGAS[:, None]
    likelihoods = means**changes * np.exp(-means)
    found = integrate_weights(likelihoods, np.ones(60), -np.inf)
    likely = np.argsort(-found.log_evidence)[:60:6]
    draws, size = rng.dirichlet(prior.PSEUDO_COUNTS, 40_000), len(prior.PSEUDO_COUNTS)
    unselected = draws @ likelihoods[:size]
    integrals = [
        logsumexp(
            np.log(
                (1 - prior.SELECTION.shares[row]) * unselected
                + prior.SELECTION.weights[row] @ likelihoods[size:]
            ).sum(axis=1)
        )
        for row in found.rows[likely]
    ]
    assert np.ptp(integrals) > 1
    assert np.ptp(found.log_evidence[likely] - integrals) < 0.3


def test_a_grids_unit_does_not_matter(selected):
    table = rate_table(selected[1].evidence.reading.model)
    knots = np.geomspace(0.06, 8, 9)
    logs = table.at(knots, np.tile(3 * knots, (9, 1))).reshape(81, -1).T
    alpha, beta = np.repeat(knots, 9), np.tile(3 * knots, 9)
    for unit in (0.5, 2):
        from_grid = table_from_grid(alpha * unit, beta * unit, np.exp(logs))
        np.testing.assert_allclose(from_grid.synonymous, knots, rtol=0.08)
        positive = RobustPosterior(from_grid).sites.positive
        assert np.abs(positive - selected[1].evidence.values).mean() < 0.02


def test_kinds_of_gene_add_up_to_the_genes_posterior(selected):
    table = rate_table(selected[1].evidence.reading.model)
    summary, whole = summarise(table), RobustPosterior(table, for_study=True)
    averaged = tempered(summary.support @ summary.positive)
    np.testing.assert_allclose(averaged, whole.sites.positive, atol=1e-5)


def test_tempering_keeps_the_order_and_never_raises_a_posterior():
    chances = np.linspace(0, 1, 1001)
    lowered = tempered(chances)
    assert (np.diff(lowered) > 0).all()
    assert (lowered[1:920] < chances[1:920]).all()
    np.testing.assert_allclose(lowered[925:], chances[925:])
    assert (lowered[0], lowered[-1]) == (0, 1)


def test_a_doubtful_gene_is_judged_by_its_company():
    none, sure = np.eye(N_KINDS)[[0, 2]]
    doubtful = (sure + none) / 2

    def among(others):
        # Enough genes to outweigh the ten that a study starts with.
        return has_selection(study_support(np.array([doubtful, *[others] * 1000])))[0]

    assert among(none) < 0.05
    assert among(sure) > 0.95


def test_a_study_without_selection_lists_no_gene_and_no_site():
    genes = [simulate("null", taxa=6, codons=150, seed=seed) for seed in range(20)]
    results = [fdr_plugin.fit(decode(gene.data), tree=gene.newick)[0] for gene in genes]
    summaries = [summarise(rate_table(result.evidence.reading.model)) for result in results]
    support = np.array([each.support for each in summaries])
    lists = shared_prior_rule(support, [each.positive for each in summaries], 0.05)
    assert not lists.gene_selected.any()
    assert not np.any(lists.selected)


@pytest.mark.parametrize(
    ("gene", "least", "known"), [("hiv", 3, {28, 66, 87}), ("lysin", 8, set()), ("mhc", 20, set())]
)
def test_well_studied_genes_keep_their_sites(paml_examples, gene, least, known):
    alignment, tree = (Path(paml_examples, name) for name in REAL_GENES[gene])
    (result,) = fdr_plugin.fit(alignment, tree=tree)
    assert len(result.selected_sites) >= least
    assert known <= set(result.selected_sites)


def test_a_codeml_run_gives_the_robust_posterior_of_a_native_fit():
    (run,) = fdr_plugin.select(EXAMPLES / "codeml", posterior="robust")
    (native,) = fdr_plugin.fit(EXAMPLES / "codeml")
    (beb,) = fdr_plugin.select(EXAMPLES / "codeml")
    np.testing.assert_allclose(run.evidence.values, native.evidence.values, atol=0.005)
    assert run.evidence.columns["posterior_beb"] == beb.evidence.values.tolist()


def test_a_main_file_alone_gives_every_sites_robust_posterior(real):
    folder = real / "codeml" / "v4.1-batch-mainonly"
    given = {"alignment": folder / "alignment.txt", "tree": folder / "tree.txt", "model": "M2a"}
    (listed,) = fdr_plugin.select(folder, **given)
    (whole,) = fdr_plugin.select(folder, posterior="robust", **given)
    assert not listed.evidence.complete
    assert whole.evidence.complete
    assert len(whole.selected) == listed.evidence.n_tests


def test_fubar_is_robust_by_default_and_keeps_its_own_number(real):
    folder = real / "hyphy" / "fubar-2.5.100-two-partitions"
    (default,), (reported,) = (fdr_plugin.select(folder, posterior=p) for p in ("auto", "reported"))
    assert default.evidence.posterior_type == "robust"
    assert default.evidence.columns["posterior_reported"] == reported.evidence.values.tolist()
    assert default.selected[reported.selected].mean() > 0.75


def test_fubar_with_a_wrong_posterior_block_falls_back_on_its_table(real):
    folder = real / "hyphy" / "fubar-2.3-no-analysis-key"
    (result,) = fdr_plugin.select(folder)
    assert result.evidence.posterior_type == "reported"
    assert "disagrees with the table" in " ".join(result.notes)
    with pytest.raises(fdr_plugin.InputError, match="disagrees with the table"):
        fdr_plugin.select(folder, posterior="robust")
