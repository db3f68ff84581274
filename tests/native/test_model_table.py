"""`fit` with several models."""

import re
from pathlib import Path

import pytest

from fdr_plugin import InputError, fit, scan, select

RUNS = Path(__file__).resolve().parents[1] / "codeml" / "runs"


@pytest.fixture(scope="module")
def results():
    return fit(RUNS / "m8", model="m2a,M8,M8a", null="M7", posterior="beb")


def test_each_model_gives_what_it_does_alone(results):
    for result, model in zip(results, ("M2a", "M8"), strict=True):
        (alone,) = fit(RUNS / "m8", model=model, posterior="beb")
        assert result.table() == alone.table()
        assert result.evidence.lrt == alone.evidence.lrt


def test_the_table_has_codemls_numbers(results):
    rows = {row["model"]: row for row in results[0].evidence.details["models"]}
    assert list(rows) == ["M0", "M1a", "M2a", "M7", "M8a", "M8"]
    # codeml 4.9j on the same simulated data, with NSsites = 0 1 2 7 8 and ncatG = 10.
    text = Path(__file__).with_name("five-models.mlc").read_text()
    lnLs = list(map(float, re.findall(r"np: *\d+\): *(\S+)", text)))
    fitted = [row for name, row in rows.items() if name != "M8a"]
    assert [row["lnL"] for row in fitted] == pytest.approx(lnLs, abs=0.02)
    counts = re.findall(r"np: *(\d+)\)", text)
    assert [row["n_parameters"] for row in fitted] == list(map(int, counts))
    omega = float(re.search(r"omega \(dN/dS\) = *(\S+)", text)[1])
    assert rows["M0"]["parameters"] == {"omega": pytest.approx(omega, rel=0.01)}
    printed = re.search(r"p0 = *(\S+).*\n.*p1 = *([\d.]+)\) w = *(\S+)", text).groups()
    ours = [rows["M8"]["parameters"][name] for name in ("p0", "p1", "omega")]
    assert ours == pytest.approx(list(map(float, printed)), rel=0.05)
    against = {test["null_model"]: test["statistic"] for test in rows["M8"]["tests"]}
    gains = {null: 2 * (rows["M8"]["lnL"] - rows[null]["lnL"]) for null in ("M7", "M8a")}
    assert against == pytest.approx(gains, abs=1e-3)


def test_the_table_is_shown_once_and_is_saved(results, tmp_path):
    text = results.render()
    assert text.count("Models of m8") == 1
    assert re.search(r"\n  M8 .* p0 .*, p .*, q .*, omega .*M7: .*; M8a: ", text)
    results.write(saved := tmp_path / "saved.json")
    assert select(saved).render() == text
    assert len(select(saved, model="M8,M2a")) == 2


def test_several_models_have_one_cleaned_alignment(results, tmp_path):
    results.write_cleaned(tmp_path / "cleaned.fasta")
    assert (tmp_path / "cleaned.fasta").read_text().count(">") == 4


def test_only_the_branch_site_model_takes_the_foreground():
    both = fit(RUNS / "branch-site", model=["M2a", "bsA"], foreground="fir", posterior="beb")
    assert [any(each.evidence.fit_facts["foreground"]) for each in both] == [False, True]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "M1a,M7"}, "only nulls"),
        ({"model": "M2a,M9"}, "not 'M9'"),
        ({"model": "M2a,M3", "null": "M8a"}, "null of none"),
    ],
)
def test_lists_that_cannot_be_fitted_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(RUNS / "m8", **options)


def test_a_scan_takes_one_model(tmp_path):
    with pytest.raises(InputError, match="takes one model"):
        scan(RUNS, out=tmp_path, model="M2a,M8")
