import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from fdr_plugin.posterior.empirical_bayes import average_over_grid


@pytest.mark.parametrize("sites", [1, 30, 1000])
@pytest.mark.parametrize("changes_per_site", [0, 3, 400])
def test_skipping_unlikely_points_changes_nothing(sites, changes_per_site):
    rng = np.random.default_rng([sites, changes_per_site])
    means = 1e-3 + changes_per_site * np.geomspace(0.01, 5, 6)[:, None]
    log_likelihoods = rng.poisson(rng.choice(means[:, 0], sites)) * np.log(means) - means
    weights = rng.dirichlet(np.full(6, 0.5), 1000)

    joint = np.log(weights)[:, :, None] + log_likelihoods
    support = softmax(logsumexp(joint, axis=1).sum(axis=1))
    by_class = np.tensordot(support, softmax(joint, axis=1), 1)

    found = average_over_grid(weights, log_likelihoods)
    np.testing.assert_allclose(found[0], by_class, atol=1e-6)
    np.testing.assert_allclose(found[1], support, atol=1e-6)
