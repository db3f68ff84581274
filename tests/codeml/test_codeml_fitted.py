"""The model rebuilt from a run's estimates, and a run fitted again."""

import pytest

from fdr_plugin import fit
from fdr_plugin.core.threads import one_blas_thread
from fdr_plugin.errors import InputError
from fdr_plugin.options import Options
from fdr_plugin.posterior.empirical_bayes import beb_prior, neb_prior

OWN = [
    "example",
    "cleaned",
    "two-data-sets",
    "m8",
    "branch-site",
    "m3-mitochondrial",
    "fixed-values",
    "estimated-f1x4mg",
    "fmutsel0",
    "fcodon",
]
REAL = [
    "generated/mtcode-m2a",
    "generated/stop-clean0",
    "generated/two-trees",
    "v4.0-ete-m8",
    "v4.10.10-bsA-gaps",
    "v4.10.6-batch-fmutsel",
    "v4.10.6-m8",
    "v4.10.9-batch-no-time",
    "v4.4-ete-bsA-clean",
    "v4.4-ete-m2a",
    "v4.8a-hiv-m0-m1a-m2a",
    "v4.9h-m8-k5",
]


def refitted(*folders, **options):
    return [each.evidence for each in fit(list(folders), **options)]


def rebuilt(evidence, **options):
    return evidence.reading.given(Options(**options)).model


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with one_blas_thread():
        yield


def check_reproduced(read, folder):
    for evidence in read(folder) + read(folder, posterior="neb"):
        model = rebuilt(evidence)
        prior = beb_prior if evidence.posterior_type == "beb" else neb_prior
        assert model.lnL == pytest.approx(evidence.lnL, abs=1e-3)
        assert prior(model).posteriors(model).positive == pytest.approx(evidence.values, abs=1e-4)


@pytest.mark.parametrize("name", OWN)
def test_own_runs_are_reproduced(run_copy, read, name):
    check_reproduced(read, run_copy(name))


@pytest.mark.parametrize("name", REAL)
def test_real_runs_are_reproduced(real, read, name):
    check_reproduced(read, real / "codeml" / name)


@pytest.mark.parametrize(
    ("name", "without", "cause"),
    [
        ("m8", ["alignment.phy"], "--alignment"),
        ("m8", ["mlc"], "main file"),
        ("branch-site", ["tree.nwk"], "--tree"),
        ("hky-rev", [], "hkyREV"),
    ],
)
def test_what_is_missing_is_named(run_copy, read, name, without, cause):
    with pytest.raises(InputError, match=cause):
        rebuilt(read(run_copy(name, without=without))[0])


def test_a_model_that_misses_the_runs_lnL_is_refused(run_copy, read):
    (evidence,) = read(run_copy("branch-site-other", without=["tree.nwk"]))
    assert rebuilt(evidence, foreground=["fir"]).lnL == pytest.approx(evidence.lnL, abs=1e-3)
    with pytest.raises(InputError, match="give lnL"):
        rebuilt(evidence, tree=run_copy("branch-site") / "tree.nwk")


def test_the_reading_gives_the_users_columns(run_copy, read):
    (evidence,) = read(run_copy("cleaned"))
    assert evidence.reading.alignment.sequences[0][6:9] == "---"


# The M3 run stopped at a local maximum. codeml itself gives this lnL at the higher one.
@pytest.mark.parametrize(
    ("name", "best"), [("example", None), ("m3-mitochondrial", -344.315078), ("branch-site", None)]
)
def test_fit_takes_the_runs_model_code_and_frequencies(run_copy, read, name, best):
    folder = run_copy(name)
    (run,), (refit,) = read(folder), refitted(folder, posterior="neb")
    assert refit.model == run.model
    assert refit.lnL == pytest.approx(best or run.lnL, abs=0.05)


def test_fit_prefers_explicit_options(run_copy, read):
    options = {"model": "M2a", "codon_freq": "Fequal", "posterior": "beb"}
    (refit,) = refitted(run_copy("m8"), **options)
    assert (refit.model, refit.reading.model.frequencies.scheme) == ("M2a", "Fequal")


def test_fit_does_a_run_and_its_null_once(run_copy, read):
    (refit,) = refitted(run_copy("branch-site"), run_copy("branch-site-null"))
    assert refit.model == "bsA"


def test_fit_tests_m8_against_m8a_where_the_run_did(run_copy, read):
    (refit,) = refitted(run_copy("m8"), run_copy("m8a"), posterior="neb")
    assert (refit.model, refit.lrt.null_model) == ("M8", "M8a")


def test_fit_keeps_every_column_of_a_cleaned_run(run_copy, read):
    (refit,) = refitted(run_copy("cleaned"), posterior="beb")
    assert refit.sites.tolist() == list(range(1, 41))


def test_fit_finishes_a_killed_run(real, read):
    (refit,) = refitted(real / "codeml/generated/killed-in-beb", posterior="beb")
    assert refit.model == "M8"
    assert refit.lnL > -517.562169 - 0.01
