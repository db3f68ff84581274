from dataclasses import replace

import numpy as np
import pytest

from fdr_plugin.codon.fitting.fitter import Fitter
from fdr_plugin.codon.frequencies import observed_frequencies
from fdr_plugin.codon.models import MODELS, NULLS, find_pair
from fdr_plugin.posterior.empirical_bayes import neb_prior
from fdr_plugin.simulation.genes import simulate
from fdr_plugin.simulation.scenarios import custom_scenario
from tests.codeml_agreement import compare
from tests.codeml_cases import real_case, varied_case


def fitter_of(gene, **settings):
    return Fitter(gene.data, gene.topology, observed_frequencies(gene.data, "F3x4"), **settings)


@pytest.mark.usefixtures("codeml", "paml_examples")
@pytest.mark.parametrize("case", [("hiv", "M2a"), 1, 3], ids=str)
def test_fits_agree_with_codeml(case, tmp_path):
    found = compare(varied_case(case) if isinstance(case, int) else real_case(*case), tmp_path)
    assert found.holds, found


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("model", "null"), [(m, n) for m in NULLS for n in NULLS[m]])
def test_an_alternative_never_ends_below_its_null(model, null, seed):
    gene = simulate(custom_scenario([0.1], [1]), taxa=4, codons=40, tree_length=1, seed=seed)
    marks = np.arange(5) < (model == "bsA")
    gene = replace(gene, topology=replace(gene.topology, foreground=marks))
    fitted, test = fitter_of(gene).fit_and_test(*find_pair(model, null))
    assert fitted.lnL >= test.null_lnL - 1e-6
    assert test.statistic == pytest.approx(2 * (fitted.lnL - test.null_lnL), abs=1e-5)


def test_a_gene_without_selection_gets_no_positive_class_from_rounding():
    gene = simulate(custom_scenario([0.05, 0.5], [0.5, 0.5]), taxa=8, codons=200, tree_length=4)
    fitted, test = fitter_of(gene).fit_and_test(*find_pair("M2a"))
    assert test.p_value == 1
    assert not neb_prior(fitted).posteriors(fitted).positive.any()


def test_one_wild_site_does_not_hide_a_real_signal():
    gene = simulate("w4", taxa=12, codons=300, tree_length=4, seed=5)
    gene.data.symbols[:, 0] = np.arange(12) * 5
    fitted = fitter_of(gene).fit(MODELS["M2a"])
    assert 2 < fitted.mixture.classes.omegas[2, 0] < 12
    assert fitted.mixture.weights[2] > 0.02


def test_a_long_gene_gives_back_its_parameters():
    scenario = custom_scenario([0.1, 1, 5], [0.6, 0.3, 0.1])
    gene = simulate(scenario, taxa=10, codons=4000, tree_length=5, kappa=3)
    fitted = fitter_of(gene).fit(MODELS["M2a"])
    assert fitted.kappa == pytest.approx(3, rel=0.1)
    np.testing.assert_allclose(fitted.mixture.weights, [0.6, 0.3, 0.1], atol=0.04)
    np.testing.assert_allclose(fitted.mixture.classes.omegas[:, 0], [0.1, 1, 5], rtol=0.2)
    np.testing.assert_allclose(fitted.topology.lengths, gene.topology.lengths, 0.15, 0.02)


def test_fixed_values_stay_and_cost_likelihood():
    gene = simulate("w4", taxa=6, codons=100, tree_length=3)
    fixed = fitter_of(gene, kappa=4, fix_lengths=True).fit(MODELS["M2a"])
    assert fixed.kappa == 4
    np.testing.assert_array_equal(fixed.topology.lengths, gene.topology.lengths)
    assert fixed.lnL < fitter_of(gene).fit(MODELS["M2a"]).lnL
