from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm

from fdr_plugin.codon.fitted import FittedModel
from fdr_plugin.codon.fitting.surface import Point, Problem, Surface
from fdr_plugin.codon.frequencies import FITTED_SCHEMES, observed_frequencies
from fdr_plugin.codon.kernel import kernel
from fdr_plugin.codon.kernel.transitions import transition_matrices
from fdr_plugin.codon.likelihood import Likelihood
from fdr_plugin.codon.mixture import Mixture
from fdr_plugin.codon.models import MODELS
from fdr_plugin.codon.topology import Topology
from fdr_plugin.phylo.encoding import decode, encode
from fdr_plugin.simulation.genes import simulate
from tests.codon import slow_likelihood

VALUES = {"w": 0.4, "conserved": 0.6, "w0": 0.1, "selected": 0.2, "w2": 6}
VALUES |= {"first": 0.5, "third": 0.2, "w1": 0.8, "p": 0.4, "q": 0.9}


def gene_with_gaps(taxa=7, codons=40, **settings):
    gene = simulate("branch-site", taxa=taxa, codons=codons, tree_length=4, seed=3, **settings)
    alignment = decode(gene.data)
    first, second, *rest = alignment.sequences
    sequences = ("---GCNAYG" + first[9:], "---" + second[3:-3] + "NNN", *rest)
    return encode(replace(alignment, sequences=sequences), gene.data.code), gene.topology


def model_at(name, data, topology, scheme="F3x4"):
    model = MODELS[name]
    if not model.branch_site:
        topology = replace(topology, foreground=np.zeros_like(topology.foreground))
    return FittedModel(
        name=name,
        data=data,
        topology=topology,
        frequencies=observed_frequencies(data, scheme),
        kappa=2.5,
        mixture=model.mixture(*model.values(VALUES)),
    )


def assert_matches_oracle(fitted):
    assert fitted.lnL == pytest.approx(slow_likelihood.log_likelihood(fitted), abs=1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_every_model_matches_the_slow_likelihood(name):
    assert_matches_oracle(model_at(name, *gene_with_gaps()))


@pytest.mark.parametrize("scheme", FITTED_SCHEMES)
def test_every_frequency_scheme_matches_the_slow_likelihood(scheme):
    assert_matches_oracle(model_at("M1a", *gene_with_gaps(codons=150, code=2), scheme))


def test_a_star_tree_matches_the_slow_likelihood():
    data, _ = gene_with_gaps(taxa=40)
    star = Topology(np.full(40, 40), np.linspace(0.01, 2, 40), np.zeros(40, dtype=bool))
    assert_matches_oracle(model_at("M1a", data, star))


def test_two_thousand_taxa_do_not_underflow():
    gene = simulate("w4", taxa=2000, codons=4, tree_length=1500, seed=1)
    fitted = model_at("M0", gene.data, gene.topology, "Fequal")
    assert fitted.lnL / 4 < np.log(np.finfo(float).tiny)
    assert_matches_oracle(fitted)


@pytest.mark.parametrize("omega", [0, 1, 999])
def test_transition_matrices_hold_from_tiny_to_saturated_branches(omega):
    generator = model_at("M0", *gene_with_gaps()).rates.generator(2, omega)
    times = np.array([0, 1e-8, 0.3, 40, 5000])
    expected = [expm(generator * time).T for time in times]
    np.testing.assert_allclose(
        transition_matrices(generator[None], times, np.float64)[0], expected, atol=1e-6
    )


def surface_of(name, taxa, *, fixed):
    fitted = model_at(name, *gene_with_gaps(taxa, codons=25))
    likelihood = Likelihood(fitted.data, fitted.topology, fitted.rates)
    problem = Problem(likelihood, likelihood, fixed, fixed)
    model = MODELS[name]
    point = Point(model, fitted.topology.lengths + 0.01, 2.5, model.values(VALUES))
    surface = Surface(problem, point)
    return problem, surface, surface.angles(point)


@pytest.mark.parametrize(
    ("name", "taxa", "fixed"),
    [
        *((name, 5, False) for name in MODELS),
        ("M1a", 20, False),
        ("bsA", 5, True),
        ("M0", 2, False),
    ],
)
def test_the_gradient_matches_finite_differences(name, taxa, fixed):
    problem, surface, angles = surface_of(name, taxa, fixed=fixed)
    lnL, gradient = surface(angles)

    def height(at):
        return problem.evaluated(surface.point(at)).lnL

    steps = 1e-6 * np.eye(len(angles))
    differences = [(height(angles + step) - height(angles - step)) / 2e-6 for step in steps]
    assert lnL == pytest.approx(height(angles))
    np.testing.assert_allclose(gradient, differences, rtol=1e-5, atol=1e-4)


@pytest.mark.parametrize("name", ["M7", "M8"])
def test_merging_the_classes_of_a_u_shaped_beta_changes_nothing(name, monkeypatch):
    monkeypatch.setitem(VALUES, "p", 0.015)
    monkeypatch.setitem(VALUES, "q", 0.02)
    _, surface, angles = surface_of(name, 5, fixed=False)
    mixture = surface.point(angles).mixture
    assert len(mixture.merged()[0].weights) <= len(mixture.weights) - 4
    lnL, gradient = surface(angles)
    monkeypatch.setattr(Mixture, "merged", lambda self: (self, np.arange(len(self.weights))))
    assert lnL == pytest.approx(surface(angles)[0], abs=1e-7)
    np.testing.assert_allclose(gradient, surface(angles)[1], rtol=1e-5, atol=1e-5)


def test_the_gradient_is_the_same_when_memory_is_short(monkeypatch):
    monkeypatch.setattr(kernel, "_BYTES_A_BATCH", 1)
    _, surface, angles = surface_of("M8", 20, fixed=False)
    monkeypatch.setattr(kernel, "_KEPT_BYTES", 5_000_000)
    _, frugal, _ = surface_of("M8", 20, fixed=False)
    np.testing.assert_allclose(frugal(angles)[1], surface(angles)[1], rtol=1e-9)
