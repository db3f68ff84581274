from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import fdr_plugin
from fdr_plugin.bootstrap import method
from fdr_plugin.codon.evolve import with_gaps_of
from fdr_plugin.codon.mixture import Mixture, SiteClasses
from fdr_plugin.posterior.empirical_bayes import neb_prior
from fdr_plugin.posterior.sampling import MixtureSampler
from fdr_plugin.selection.thresholds import MeanThreshold, PooledThreshold

RUNS = Path(__file__).parents[1] / "codeml" / "runs"


def lowest_threshold(scores, positive, alpha):
    """The paper's rule, word for word."""
    allowed = [cut for cut in scores if (~positive[scores >= cut]).mean() <= alpha + 1e-12]
    return min(allowed, default=1.0)


@pytest.mark.parametrize("seed", range(5))
def test_thresholds_and_q_values_follow_the_papers_rule(seed):
    rng = np.random.default_rng(seed)
    scores = rng.random((7, 40)).round(1) * 0.99
    positive = rng.random(scores.shape) < scores
    thresholds, observed = MeanThreshold(scores, positive, 1.0), rng.random(200)
    for alpha in (0.01, 0.1, 0.25, 0.5):
        expected = [lowest_threshold(*each, alpha) for each in zip(scores, positive, strict=True)]
        np.testing.assert_array_equal(thresholds.at(alpha), expected)
        listed = thresholds.q_values(observed) <= alpha
        np.testing.assert_array_equal(listed, observed >= np.mean(expected))


@pytest.mark.parametrize("seed", range(5))
def test_the_pooled_threshold_is_the_lowest_whose_mean_false_share_holds(seed):
    rng = np.random.default_rng(seed)
    scores = rng.random((9, 12)).round(2) * 0.99
    positive = rng.random(scores.shape) < scores
    pooled, observed = PooledThreshold(scores, positive, 1.0), np.r_[rng.random(200), scores[0]]

    def mean_share(cut):
        listed = scores >= cut
        return ((listed & ~positive).sum(axis=1) / np.maximum(listed.sum(axis=1), 1)).mean()

    for alpha in (0.011, 0.101, 0.251, 0.501):
        expected = min((cut for cut in scores.flat if mean_share(cut) <= alpha), default=1.0)
        assert pooled.cut(alpha) == expected
        np.testing.assert_array_equal(pooled.q_values(observed) <= alpha, observed >= expected)


def test_the_papers_rule_takes_the_mean_threshold():
    options = {"posterior": "neb", "method": "bootstrap", "replicates": 8}
    (paper,) = fdr_plugin.select(RUNS / "m8", bootstrap_rule="paper", **options)
    assert paper.threshold == pytest.approx(np.mean(paper.decision.details["thresholds"]))
    assert fdr_plugin.select(RUNS / "m8", **options)[0].decision.details["rule"] == "pooled"


@pytest.mark.parametrize(
    "options",
    [
        {"posterior": "neb"},
        {"posterior": "beb"},
        {"posterior": "robust", "replicates": 4},
        {"posterior": "neb", "refit": True, "replicates": 4},
        {"posterior": "neb", "statistic": "likelihood-ratio"},
    ],
    ids=str,
)
def test_every_kind_of_bootstrap_finds_the_selected_sites(gene, gene_files, options):
    options = {"replicates": 20, "method": "bootstrap", "tree": gene_files[2], **options}
    (result,) = fdr_plugin.fit(gene_files[0], **options)
    details = result.decision.details
    assert details["threshold_se"] > 0
    ranked_by = result.decision.columns.get("log_likelihood_ratio", result.evidence.values)
    np.testing.assert_array_equal(result.selected, np.array(ranked_by) >= result.threshold)
    assert gene.positive[result.selected].mean() >= 0.75


def test_a_seed_gives_one_result_fresh_saved_and_on_two_workers(gene_files, tmp_path, monkeypatch):
    monkeypatch.setattr(method, "_SECONDS_WORTH_WORKERS", 0)
    options = {"method": "bootstrap", "posterior": "neb", "replicates": 150}
    fresh = fdr_plugin.fit(gene_files[0], tree=gene_files[2], **options)
    fresh.write(saved := tmp_path / "saved.json")
    (parallel,) = fdr_plugin.select(saved, jobs=2, **options)
    (reseeded,) = fdr_plugin.select(saved, seed=2, **options)
    assert parallel.decision.details == fresh[0].decision.details
    assert reseeded.threshold != parallel.threshold


def test_replicates_have_the_datas_own_gaps(gene):
    symbols = gene.data.symbols.copy()
    symbols[2, 5:9] = gene.data.gap
    copies = with_gaps_of(replace(gene.data, symbols=symbols), np.zeros((8, 180), dtype=int))
    assert np.argwhere(copies.symbols).tolist() == [[2, s] for s in (5, 6, 7, 8, 95, 96, 97, 98)]


def test_a_codeml_run_is_bootstrapped_from_its_own_fit(real):
    folder = real / "codeml" / "v4.8a-hiv-m0-m1a-m2a"
    data = {"alignment": folder / "alignment.txt", "tree": folder / "tree.txt"}
    options = {
        "method": "bootstrap",
        "posterior": "beb",
        "replicates": 40,
        "bootstrap_rule": "paper",
    }
    (run,) = fdr_plugin.select(folder, **data, **options)
    (native,) = fdr_plugin.fit(data["alignment"], tree=data["tree"], **options)
    error = np.hypot(*(each.decision.details["threshold_se"] for each in (run, native)))
    assert run.threshold == pytest.approx(native.threshold, abs=3 * error)
    assert {28, 66, 87} <= set(run.selected_sites)


def test_a_source_without_a_model_is_told_what_is_needed():
    with pytest.raises(fdr_plugin.InputError, match="needs a fitted codon model and its data"):
        fdr_plugin.select([0.99, 0.5], method="bootstrap")


def test_a_saved_codeml_result_is_sent_back_to_its_run(tmp_path):
    fdr_plugin.select(RUNS / "m8").write(saved := tmp_path / "saved.json")
    with pytest.raises(fdr_plugin.InputError, match=r"saved\.json: .*a codeml run itself"):
        fdr_plugin.select(saved, method="bootstrap", alignment=RUNS / "m8" / "alignment.phy")


def test_a_main_file_alone_never_passes_for_the_whole_gene(tmp_path):
    run, main = RUNS / "m8", tmp_path / "mlc"
    main.write_bytes((run / "mlc").read_bytes())
    reading = {"alignment": run / "alignment.phy", "posterior": "beb"}
    options = {"method": "bootstrap", "replicates": 3, **reading}
    (result,) = fdr_plugin.select(main, statistic="likelihood-ratio", **options)
    assert any("lower bound" in note for note in result.notes)
    narrowed = fdr_plugin.select(main, sites="1-20", **reading)
    with pytest.raises(fdr_plugin.InputError, match="needs the run's rst"):
        fdr_plugin.select(narrowed, **options)


def test_refit_refuses_an_m3_of_other_classes(gene_files):
    (result,) = fdr_plugin.fit(gene_files[0], tree=gene_files[2], posterior="neb")
    two = Mixture(np.array([0.8, 0.2]), SiteClasses.of(np.array([0.2, 4])))
    fitted = replace(result.evidence.reading.model, name="M3", mixture=two)
    with pytest.raises(fdr_plugin.InputError, match="3 classes, not 2"):
        MixtureSampler(fitted, neb_prior, refit=True)
