import numpy as np
import pytest
from scipy.stats import false_discovery_control as bh

from fdr_plugin.posterior.robust.kinds import Kinds
from fdr_plugin.posterior.robust.prior import PRIOR
from fdr_plugin.scanning.rules import pooled_rule, shared_prior_rule, simes_rule, two_level_rule
from fdr_plugin.selection.posteriors import direct_q_values


def p_values_of_study(rng, genes=30):
    return [rng.random(rng.integers(1, 20)) ** rng.choice([1, 1, 8]) for _ in range(genes)]


@pytest.mark.parametrize("seed", range(5))
def test_two_level_q_values_give_the_textbook_list_at_every_level(seed):
    rng = np.random.default_rng(seed)
    own = p_values_of_study(rng)
    tests = np.round(rng.random(len(own)) ** 5, 3)  # With ties and zeros.
    q_values = two_level_rule(tests, own, 0.05).q_values
    for alpha in rng.random(60) ** 2:
        chosen = bh(tests) <= alpha
        for gene, q in enumerate(q_values):
            expected = chosen[gene] & (own[gene] <= alpha * chosen.mean())
            assert np.array_equal(q <= alpha, expected)


def test_pooled_rule_is_one_family_that_counts_unlisted_sites():
    p_values = p_values_of_study(np.random.default_rng(1))
    lists = pooled_rule(p_values, [len(p) + 2 for p in p_values], 0.05)
    every = np.concatenate(p_values)
    expected = bh(np.r_[every, np.ones(2 * len(p_values))])[: len(every)]
    assert np.concatenate(lists.q_values) == pytest.approx(expected)
    assert lists.gene_q_values == pytest.approx(bh([bh(np.r_[p, 1, 1]).min() for p in p_values]))


def test_simes_rule_holds_the_mean_false_share_over_chosen_genes():
    rng, means = np.random.default_rng(2), []
    for _ in range(200):
        true = rng.random((40, 10)) < np.repeat([0.3, 0], [4, 36])[:, None]
        lists = simes_rule(list(rng.random(true.shape) * np.where(true, 1e-4, 1)), [10] * 40, 0.1)
        listed = np.array(lists.selected)
        assert np.array_equal(listed.any(axis=1), lists.gene_selected)
        shares = (listed & ~true).sum(axis=1) / np.maximum(listed.sum(axis=1), 1)
        means.append(shares.sum() / max(lists.gene_selected.sum(), 1))
    assert 0.03 < np.mean(means) < 0.1 + 2 * np.std(means) / np.sqrt(len(means))


def test_shared_prior_selects_once_over_all_sites():
    rng = np.random.default_rng(3)
    kinds = Kinds()
    support = rng.dirichlet(np.ones(kinds.count), 4)
    positives = [rng.random((kinds.count, n), dtype=np.float32) for n in (3, 1, 5, 2)]
    lists = shared_prior_rule(support, iter(positives), 0.4)
    learned = kinds.in_study(support)
    pooled = np.concatenate(list(map(PRIOR.site_posteriors, learned, positives, strict=True)))
    assert [len(q) for q in lists.q_values] == [3, 1, 5, 2]
    assert np.concatenate(lists.q_values) == pytest.approx(direct_q_values(pooled))
    assert lists.gene_q_values == pytest.approx(direct_q_values(kinds.has_selection(learned)))
