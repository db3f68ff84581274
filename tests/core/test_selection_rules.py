from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from fdr_plugin import InputError, select
from fdr_plugin.selection import posteriors, pvalues

seeded = settings(derandomize=True, deadline=None, database=None)
# Hundredths tie often, and often put a mean exactly on the level.
hundredths = st.lists(st.integers(0, 100) | st.integers(85, 100), max_size=40)
levels = st.integers(1, 99) | st.sampled_from([5, 10])


def direct(percents, level):
    return posteriors.direct_rule(np.array(percents) / 100, level / 100)


def mixed_p_values(rng, n=200):
    return np.concatenate([rng.uniform(size=n * 3 // 4), rng.beta(0.1, 8, size=n // 4)])


def test_lecture_bayesian_fdr_table():
    q_values = posteriors.direct_q_values(1 - np.array([0.001, 0.003, 0.008, 0.012]))
    assert q_values == pytest.approx([0.001, 0.002, 0.004, 0.006])


def test_lecture_bonferroni_tables():
    p_values = [0.006, 0.372, 0.012, 0.0, 0.811]
    (few,) = select(p_values, kind="pvalue", method="bonferroni")
    assert few.q_values == pytest.approx([0.03, 1, 0.06, 0, 1])
    assert few.selected_sites == [1, 4]
    (many,) = select(p_values, kind="pvalue", method="bonferroni", tests=1000)
    assert many.selected_sites == [4]


def test_lecture_benjamini_hochberg_table():
    # The slide cuts 0.0055 short to 0.005.
    adjusted = pvalues.benjamini_hochberg(np.array([0.0001, 0.00011, 0.0052, 0.024, 0.066]), 100)
    assert adjusted == pytest.approx([0.0055, 0.0055, 0.52 / 3, 0.6, 1])


def test_lecture_subsetting_table():
    p_values = np.array([2.3, 5.2, 7.9, 11.8, 21.7]) * 1e-6
    whole = pvalues.benjamini_hochberg(p_values, 10_000)
    assert whole == pytest.approx([0.023, 0.026, 0.026, 0.030, 0.043], abs=5.1e-4)
    rest = pvalues.benjamini_hochberg(p_values[[2, 4]], 9_500)
    assert rest == pytest.approx([0.075, 0.103], abs=5e-4)


@seeded
@given(hundredths, levels)
def test_direct_list_is_the_largest_that_meets_the_level(percents, level):
    lists = ([p for p in percents if p >= cut] for cut in set(percents))
    passing = [each for each in lists if 100 - Fraction(sum(each), len(each)) <= level]
    selected, q_values = direct(percents, level)
    assert np.array(percents)[selected].tolist() == max(passing, key=len, default=[])
    assert ((q_values <= level / 100) == selected).all()


@seeded
@given(hundredths, levels, levels)
def test_direct_list_grows_with_alpha(percents, one, other):
    assert (direct(percents, min(one, other))[0] <= direct(percents, max(one, other))[0]).all()


@seeded
@given(hundredths, levels, st.randoms(use_true_random=False))
def test_direct_rule_ignores_order(percents, level, random):
    order = random.sample(range(len(percents)), len(percents))
    shuffled = direct([percents[i] for i in order], level)[1]
    assert shuffled.tolist() == direct(percents, level)[1][order].tolist()


def test_float_noise_breaks_no_tie():
    assert 0.34 + 0.56 != 0.9
    assert select([0.999, 0.34 + 0.56, 0.9], alpha=0.055)[0].selected_sites == [1]


def test_p_value_on_the_level_is_selected():
    (result,) = select([0.1, 0.9, 0.9], kind="pvalue", alpha=0.3)
    assert result.selected_sites == [1]
    assert result.q_values[0] == 0.3


@pytest.mark.parametrize("decimals", [2, 12])
@pytest.mark.parametrize(
    ("ours", "theirs"), [("bh", "fdr_bh"), ("by", "fdr_by"), ("holm", "holm"), ("bonferroni", "b")]
)
def test_agrees_with_statsmodels(ours, theirs, decimals):
    p_values = mixed_p_values(np.random.default_rng(1)).round(decimals)
    (result,) = select(p_values, kind="pvalue", method=ours)
    assert result.q_values == pytest.approx(multipletests(p_values, method=theirs)[1])


@pytest.mark.parametrize("method", ["bh", "by", "holm", "bonferroni", "kfwer"])
def test_unlisted_p_values_count_as_one(method):
    hits = [1e-5, 3e-4, 0.002, 0.04]
    (short,) = select(hits, kind="pvalue", method=method, tests=50)
    (padded,) = select(hits + [1.0] * 46, kind="pvalue", method=method)
    assert short.q_values == pytest.approx(padded.q_values[:4])
    assert short.estimates.exactness == "lower bound"


def test_k_fwer_follows_lehmann_and_romano():
    adjusted = pvalues.k_fwer(np.array([0.001, 0.01, 0.02, 0.03]), 10, k=1)
    assert adjusted == pytest.approx([0.005, 0.05, 0.09, 0.12])


def test_storey_gains_on_bh_and_holds_the_level():
    rng = np.random.default_rng(2)
    shares, gained = [], 0
    for _ in range(300):
        p_values = mixed_p_values(rng)
        listed = pvalues.storey_q_values(p_values, pvalues.storey_pi0(p_values)) <= 0.1
        shares.append(listed[:150].sum() / max(listed.sum(), 1))
        gained += listed.sum() - (pvalues.benjamini_hochberg(p_values, 200) <= 0.1).sum()
    assert gained > 0
    assert np.mean(shares) == pytest.approx(0.1, abs=3 * stats.sem(shares))


def test_storeys_estimate_may_exceed_one():
    """Under a cap at 1, these 20 tests would list the first at 0.05."""
    p_values = np.array([0.002, *np.linspace(0.3, 0.5, 5), *np.linspace(0.55, 0.99, 14)])
    (result,) = select(p_values, kind="pvalue", method="storey")
    assert result.decision.details["pi0"] == 1.5
    assert result.q_values[0] == pytest.approx(0.06)


def test_storey_local_fdr_recovers_a_known_mixture():
    rng = np.random.default_rng(3)
    p_values = np.concatenate([rng.uniform(size=16_000), rng.uniform(0, 0.1, size=4_000)])
    (result,) = select(p_values, kind="pvalue", method="storey")
    local = result.decision.local_fdr
    assert result.decision.details["pi0"] == pytest.approx(0.8, abs=0.02)
    assert np.median(local[p_values < 0.1]) == pytest.approx(0.8 / 2.8, abs=0.02)
    assert np.median(local[p_values > 0.1]) == pytest.approx(1, abs=0.03)


def test_storey_refuses_ties():
    p_values = np.minimum(np.random.default_rng(4).uniform(size=100), 2 / 3)
    with pytest.raises(InputError, match="heavily tied"):
        select(p_values, kind="pvalue", method="storey")


@pytest.mark.parametrize(("n", "chance"), [(5, 0.05), (200, 0.1), (5000, 0.05), (5000, 1e-7)])
def test_false_count_interval_matches_the_binomial(n, chance):
    interval = posteriors.false_count_interval(np.full(n, chance))
    assert interval == stats.binom.interval(0.95, n, chance)


def test_expected_counts_and_threshold():
    (result,) = select([0.99, 0.96, 0.9, 0.2, 0.1])
    assert result.threshold == 0.9
    assert result.estimates.expected_false == pytest.approx(0.15)
    assert result.estimates.expected_missed == pytest.approx(0.3)


def test_fixed_threshold_must_be_exceeded():
    values = [0.99, 0.95, 0.91]
    assert select(values, method="threshold")[0].selected_sites == [1]
    assert select(values, method="threshold", threshold=0.92)[0].selected_sites == [1, 2]
