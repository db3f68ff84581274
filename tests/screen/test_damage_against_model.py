"""Stretches and sequences that only a fitted process shows."""

from itertools import product

import numpy as np
import pytest

from fdr_plugin.codon.canonical import canonical_tree
from fdr_plugin.codon.fitting.process_fit import first_process, fit_process
from fdr_plugin.codon.segments import Segment
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.sequences import build_alignment
from fdr_plugin.phylo.trees import load_tree
from fdr_plugin.screen.damage.runs import best_through, runs_above
from fdr_plugin.screen.damage.search import find_damage
from tests.verification import dna
from tests.verification.damaged_dna import SENSE, Case, damaged


def screened(case, breakpoints=()):
    """The masks, and which codons they hide."""
    rows = list(map(case.bases, range(len(case.names))))
    data = encode(build_alignment("gene", case.names, rows), find_code(1), mask_stops=True)
    tree = canonical_tree(match_tree(load_tree(case.newick), data.names)[0])
    segments = [Segment(each, tree) for each in np.split(np.arange(data.n_sites), breakpoints)]
    masks = find_damage(fit_process(first_process(data, segments)))
    return masks, ~data.masked(masks).known


def gene(number=0, **settings):
    return dna.simulate("tests", number=number, **{"codons": 250, "length": 2} | settings)


def test_runs_are_the_best_path_of_an_hmm():
    paths = np.array(list(product((0, 1), repeat=10)))
    starts = (np.diff(paths, prepend=0) > 0).sum(axis=1)
    for scores in np.random.default_rng(1).normal(0, 3, (200, 10)):
        total = sum(scores[run].sum() - 2.5 for run in runs_above(scores, 2.5))
        assert total == pytest.approx((paths @ scores - 2.5 * starts).max())
        single = paths[starts == 1]
        through = np.where(single, (single @ scores)[:, None], -np.inf).max(axis=0)
        assert best_through(scores) == pytest.approx(through)


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("unrelated", "not homologous"),
        ("out-of-frame", "out of frame"),
        ("clade", "not homologous"),
        ("one-codon-out", "misaligned"),
    ],
)
def test_damage_is_masked_and_named(kind, reason):
    case = damaged(gene(selection=True), kind, dna.generator("tests", kind))
    masks, hidden = screened(case)
    assert hidden[case.damaged].mean() >= 0.9
    assert hidden[~case.damaged].mean() < 0.002
    assert {mask.reason for mask in masks} == {reason}


def test_masks_have_the_alignments_own_numbers_in_any_segment():
    case = Case.of(gene())
    case.put(2, 180, SENSE[::3])
    (mask,), _ = screened(case, [100])
    assert (mask.sequence, mask.first, mask.last) == (
        "t3",
        pytest.approx(181, abs=1),
        pytest.approx(201, abs=1),
    )


@pytest.mark.parametrize(
    ("branch", "belongs"), [("0.45", True), ("1.5", False), ("40", False)], ids=str
)
def test_a_paralogue_does_not_belong_but_an_outgroup_does(branch, belongs):
    close = "(a:.03,b:.03):.03,((c:.03,d:.03):.03,(e:.03,(f:.03,g:.03):.03):.03):.03"
    case = Case.of(gene(tree=f"({close},z:{branch});", length=None, omegas=(0.3, 1)))
    _, hidden = screened(case)
    assert hidden.mean(axis=1).tolist() == [0] * 7 + [0 if belongs else 1]


def test_two_foreign_sequences_do_not_hide_each_other():
    case = Case.of(gene(length=0.7))
    case.put([1, 9], 0, np.random.default_rng(2).choice(SENSE, (2, 250)))
    assert (screened(case)[1] == case.damaged).all()


def _adjacent_on_every_branch(omegas, tree, design, rng):
    omegas[:, 100:115] = 12
    return ()


def _adjacent_on_one_branch(omegas, tree, design, rng):
    omegas[dna.longest_tip(tree)[0], 100:106] = 8
    return ()


@pytest.mark.parametrize(
    "signal",
    [
        {"selection": True, "selected_omega": 15, "design": "multiple"},
        {"episodes": "lineage"},
        {"episodes": "clade"},
        {"episodes": _adjacent_on_every_branch},
        {"episodes": _adjacent_on_one_branch},
    ],
)
def test_selection_is_not_damage(signal):
    assert [screened(Case.of(gene(number, **signal)))[0] for number in range(3)] == [[]] * 3


def test_two_sequences_are_left_alone():
    assert screened(Case.of(gene(tree="(a:.3,b:.3);", length=None)))[0] == []


def test_none_of_three_sequences_is_foreign():
    case = Case.of(gene(tree="(a:1.5,b:1.5,c:0);", length=None, codons=100))
    assert screened(case)[0] == []


def test_three_sequences_show_which_is_damaged():
    case = Case.of(gene(tree="(a:.1,b:.1,c:.1);", length=None))
    case.put(0, 50, SENSE[::2])
    assert screened(case)[1][:, 50:81].mean(axis=1) == pytest.approx([1, 0, 0], abs=0.1)
