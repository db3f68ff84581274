import pickle
import sys
from dataclasses import replace

import numpy as np
import pytest

from fdr_plugin.codon.canonical import canonical_tree, in_canonical_order
from fdr_plugin.codon.fitting import process_fit
from fdr_plugin.codon.fitting.fitter import Fitter
from fdr_plugin.codon.frequencies import observed_frequencies
from fdr_plugin.codon.kernel import kernel as kernel_module
from fdr_plugin.codon.kernel.kernel import Kernel
from fdr_plugin.codon.kernel.transitions import transition_matrices
from fdr_plugin.codon.models import MODELS
from fdr_plugin.codon.segments import Segment
from fdr_plugin.core import cores, progress
from fdr_plugin.phylo.export import to_ete3
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.simulation.genes import simulate
from tests.codon import slow_likelihood
from tests.codon.test_likelihood import gene_with_gaps, model_at


@pytest.fixture(scope="module")
def model():
    return model_at("M2a", *gene_with_gaps(taxa=60))


def arguments(model):
    generators = model.rates.generator(model.kappa, model.mixture.classes.omegas[:, 0])
    return model.rates.equilibrium, generators, model.times


def slopes_of(model, precision):
    kernel = Kernel(model.data, model.topology, precision)
    return kernel, kernel.gradient(*arguments(model), model.mixture.weights)


def test_single_precision_is_near_the_slow_likelihood_and_the_exact_gradient(model):
    (kernel, single), (_, double) = (slopes_of(model, each) for each in (np.float32, np.float64))
    lnL = single.by_pattern @ kernel.pattern_counts
    assert lnL == pytest.approx(slow_likelihood.log_likelihood(model), rel=1e-6)
    np.testing.assert_allclose(single.by_times, double.by_times, rtol=1e-3, atol=1e-2)


def test_threads_change_no_bit(model, monkeypatch):
    monkeypatch.setattr(kernel_module, "_BYTES_A_BATCH", 1)
    monkeypatch.setattr(kernel_module, "_BYTES_WORTH_THREADS", 0)
    found = []
    for count in (1, 3):
        monkeypatch.setattr(cores, "usable_cores", lambda count=count: count)
        found.append(vars(slopes_of(model, np.float32)[1]))
    np.testing.assert_equal(*found)


def test_a_copied_kernel_gives_the_same(model):
    kernel, _ = slopes_of(model, np.float64)
    root, generators, times = arguments(model)
    copy = pickle.loads(pickle.dumps(kernel))
    np.testing.assert_array_equal(
        *(each.log_likelihoods(root, generators, 2 * times) for each in (kernel, copy))
    )


def test_the_two_sides_of_a_branch_give_the_likelihood_of_another_length(model):
    kernel, (root, generators, times) = Kernel(model.data, model.topology), arguments(model)
    logs, walk = kernel.around(root, generators, times)
    longer = transition_matrices(generators, 3 * times, np.float64)
    sides = {branch: (above, below) for branch, above, below in walk}
    assert len(sides) == len(times)
    for branch in (0, 1, len(times) - 5):
        above, below = sides[branch]
        changed = np.where(np.arange(len(times)) == branch, 3 * times, times)
        np.testing.assert_allclose(
            logs + np.log((above * (below @ longer[:, branch])).sum(axis=2)),
            kernel.log_likelihoods(root, generators, changed),
        )


def test_a_fit_beyond_single_precision_is_climbed_in_double():
    gene = simulate("w4", taxa=4, codons=30, tree_length=3)
    tree = replace(gene.topology, lengths=np.full(5, 1e-9))
    frequencies = observed_frequencies(gene.data, "F3x4")
    fitted = Fitter(gene.data, tree, frequencies, fix_lengths=True).fit(MODELS["M0"])
    assert all(replace(fitted, kappa=fitted.kappa * step).lnL < fitted.lnL for step in (0.98, 1.02))


def test_the_process_has_the_gradient_of_its_finite_differences():
    gene = simulate("w4", taxa=5, codons=60, tree_length=3)
    halves = [Segment(columns, gene.topology) for columns in np.split(np.arange(60), 2)]
    surface = process_fit._Surface(process_fit.first_process(gene.data, halves))
    steps = 5e-4 * np.eye(len(surface.start))
    rises = [surface(surface.start + s)[0] - surface(surface.start - s)[0] for s in steps]
    np.testing.assert_allclose(surface(surface.start)[1], np.array(rises) / 1e-3, 0.02, 0.2)


@pytest.mark.parametrize("taxa", [2, 3, 4, 8, 13])
def test_every_root_and_order_give_one_canonical_tree(taxa):
    gene, found = simulate("w4", taxa=taxa, codons=30, tree_length=3), set()
    for shift in range(taxa):
        tree = to_ete3(gene.topology, gene.data.names)
        tree.set_outgroup(gene.data.names[shift])
        rows = np.roll(np.arange(taxa), shift)
        names = tuple(gene.data.names[row] for row in rows)
        data, order = in_canonical_order(
            replace(gene.data, names=names, symbols=gene.data.symbols[rows])
        )
        topology = canonical_tree(match_tree(load_tree(tree), names)[0], order)
        found.add((data.names, tuple(topology.parents)))
        assert topology.lengths.sum() == pytest.approx(3)
    assert len(found) == 1


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_its_progress_on_a_terminal_alone(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with progress.counted("fitting M2a", abs) as work:
        assert work(-2) == 2
    assert ("fitting M2a" in capsys.readouterr().err) == is_terminal
