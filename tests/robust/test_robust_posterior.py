from pathlib import Path

import numpy as np
import pytest
from scipy.special import logsumexp

import fdr_plugin
from fdr_plugin.options import PosteriorOptions
from fdr_plugin.phylo.encoding import decode
from fdr_plugin.phylo.sequences import build_alignment
from fdr_plugin.posterior.own_fit import screened
from fdr_plugin.posterior.robust.from_fit import rate_table
from fdr_plugin.posterior.robust.from_grid import table_from_grid
from fdr_plugin.posterior.robust.kinds import Kinds
from fdr_plugin.posterior.robust.posterior import RobustPosterior
from fdr_plugin.posterior.robust.prior import OMEGAS, PRIOR
from fdr_plugin.posterior.robust.weights import integrate_weights
from fdr_plugin.simulation.genes import simulate
from tests.peers import REAL_GENES
from tests.verification import dna

EXAMPLES = Path(__file__).parents[2] / "examples"


def fitted(scenario):
    gene = simulate(scenario, taxa=16, codons=400, tree_length=5)
    (result,) = fdr_plugin.fit(decode(gene.data), tree=gene.newick)
    return gene, result


def fit_dna(gene, *, order=1, tree=None, **options):
    names, rows = (list(each)[::order] for each in (gene.sequences, gene.sequences.values()))
    alignment = build_alignment("gene", names, rows)
    return fdr_plugin.fit(alignment, tree=tree or gene.newick, code=gene.code, **options)[0]


@pytest.fixture(scope="module")
def selected():
    return fitted("w4")


@pytest.fixture(scope="module")
def process(selected):
    return screened(selected[1].evidence.reading, PosteriorOptions()).fitted


def test_rate_variation_fools_beb_but_not_the_robust_posterior():
    _, result = fitted("rates-null")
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


@pytest.mark.parametrize(
    ("design", "variation"), [("slow-runs", "runs"), ("synonymous-gamma", "synonymous")]
)
def test_slow_synonymous_change_makes_no_site_or_gene_positive(design, variation):
    gene = dna.simulate("tests", design, length=5)
    result = fit_dna(gene)
    found, rates = result.evidence.details["robust"], result.table()["synonymous_rate"]
    assert found["variations"][variation] > 0.9
    assert found["has_selection"] < 0.5
    assert result.estimates.expected_missed < 3
    assert np.corrcoef(rates, gene.synonymous_rate)[0, 1] > 0.5


@pytest.mark.parametrize("code", [1, 2])
def test_the_process_finds_cpg_and_double_changes(code):
    gene = dna.simulate("tests", "cpg", length=5, codons=600, doubles=0.05, code=code)
    plain = dna.simulate("tests", "plain", length=5, codons=600, code=code)
    found, without = (fit_dna(g).evidence.details["robust"]["process"] for g in (gene, plain))
    assert 5 < found["CpG"] < 15
    assert 0.7 < without["CpG"] < 1.4
    assert found["double"] > 3 * without["double"]


def test_rates_are_relative_to_the_neutral_rate():
    gene = dna.simulate("tests", "plain", selection=True, length=8)
    rates = np.array(fit_dna(gene).table()["nonsynonymous_rate"])
    assert rates[gene.positive].mean() == pytest.approx(5, rel=0.25)
    assert rates[gene.nonsynonymous_rate < 0.1].mean() < 0.2


def test_the_posterior_owes_nothing_to_root_order_or_site_model():
    gene = dna.simulate("tests", "cpg", selection=True, taxa=9, codons=150, length=4)
    first = fit_dna(gene)
    tree = first.fitted_tree()
    tree.set_outgroup("t4")
    for other in fit_dna(gene, order=-1, tree=tree), fit_dna(gene, model="M8", fix_kappa=1):
        np.testing.assert_array_equal(other.evidence.values, first.evidence.values)


def test_interpolated_likelihoods_are_near_the_computed_ones(process):
    rates, omegas = np.array([0.5, 1.4, 3]), np.array([0.1, 0.7, 3, 7])
    generators = process.process.generators(np.repeat(rates, 4), np.outer(rates, omegas).ravel())
    table = rate_table(process)
    exact = process.site_log_likelihoods(generators).reshape(3, 4, -1)
    exact -= table.log_likelihoods.max(axis=(0, 1))
    errors = np.abs(table.at(rates, np.outer(rates, omegas)) - exact)
    assert errors[exact > exact.max(axis=(0, 1)) - 5].mean() < 0.03


def test_laplaces_method_agrees_with_plain_integration():
    rng = np.random.default_rng(1)
    changes = rng.poisson(2 * rng.choice([0.05, 1, 4], 60, p=[0.5, 0.35, 0.15]))
    means, grid = 2 * OMEGAS[:, None], PRIOR.selection
    likelihoods = means**changes * np.exp(-means)
    found = integrate_weights(likelihoods, np.ones(len(OMEGAS)), -np.inf, PRIOR)
    likely = np.argsort(-found.log_evidence)[:30:3]
    draws, size = rng.dirichlet(PRIOR.pseudo_counts, 40_000), len(PRIOR.pseudo_counts)
    unselected = draws @ likelihoods[:size]
    integrals = [
        logsumexp(
            np.log(
                (1 - grid.shares[row]) * unselected + grid.weights[row] @ likelihoods[size:]
            ).sum(1),
            b=1 / len(draws),
        )
        for row in found.rows[likely]
    ]
    assert np.ptp(integrals) > 1
    assert np.ptp(found.log_evidence[likely] - integrals) < 0.3
    assert np.abs(found.log_evidence[likely] - integrals).max() < 0.3


def grid_of(table, size, unit=1):
    knots = np.geomspace(0.06, 8, size)
    logs = table.at(knots, np.tile(3 * knots, (size, 1))).reshape(size**2, -1).T
    return np.repeat(knots, size) * unit, np.tile(3 * knots, size) * unit, np.exp(logs, dtype=float)


@pytest.mark.parametrize("unit", [0.5, 2])
def test_a_grids_unit_does_not_matter(selected, process, unit):
    positive = RobustPosterior(table_from_grid(*grid_of(rate_table(process), 10, unit))).positive
    assert np.abs(positive - selected[1].evidence.values).mean() < 0.01


def test_a_coarse_grid_is_not_interpolated(process):
    assert table_from_grid(*grid_of(rate_table(process), 9)) is None


def test_a_doubtful_gene_is_judged_by_its_company():
    kinds = Kinds()
    none, sure = np.eye(kinds.count)[[0, 5]]
    doubtful = (sure + none) / 2

    def among(others):
        # Enough genes to outweigh those that a study starts with.
        return kinds.has_selection(kinds.in_study(np.array([doubtful, *[others] * 1000])))[0]

    assert among(none) < 0.05
    assert among(sure) > 0.95


def test_a_study_whose_synonymous_rates_vary_lists_no_gene_and_no_site(tmp_path):
    for number, design in enumerate(["plain", "slow-runs", "synonymous-gamma"] * 3):
        dna.simulate("tests", design, number, taxa=8, codons=250).write(tmp_path, f"g{number}")
    study = fdr_plugin.scan(tmp_path, out=tmp_path / "study", jobs=1)
    assert study.rule == "shared-prior"
    assert not any(study.genes["selected"] + study.genes["n_selected"])


@pytest.mark.parametrize(
    ("gene", "least", "known"), [("hiv", 3, {28, 66, 87}), ("lysin", 7, set()), ("mhc", 20, set())]
)
def test_well_studied_genes_keep_their_sites(paml_examples, gene, least, known):
    alignment, tree = (Path(paml_examples, name) for name in REAL_GENES[gene])
    (result,) = fdr_plugin.fit(alignment, tree=tree)
    assert len(result.selected_sites) >= least
    assert known <= set(result.selected_sites)


def test_a_codeml_run_gives_the_robust_posterior_of_a_native_fit():
    (run,) = fdr_plugin.select(EXAMPLES / "codeml", posterior="robust")
    (native,) = fdr_plugin.fit(EXAMPLES / "codeml")
    (beb,) = fdr_plugin.select(EXAMPLES / "codeml", posterior="beb")
    np.testing.assert_array_equal(run.evidence.values, native.evidence.values)
    assert run.evidence.columns["posterior_beb"] == beb.evidence.values.tolist()


def test_a_main_file_alone_gives_every_sites_robust_posterior(real):
    folder = real / "codeml" / "v4.1-batch-mainonly"
    given = {"alignment": folder / "alignment.txt", "tree": folder / "tree.txt", "model": "M2a"}
    (listed,) = fdr_plugin.select(folder, posterior="beb", **given)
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
