import re
import shutil

import pytest
from scipy.stats import chi2

from fdr_plugin import InputError


@pytest.mark.parametrize(
    ("names", "null", "df", "share"),
    [
        (["example"], "M1a", 2, 1),
        (["m3-mitochondrial"], "M0", 4, 1),
        (["m8", "m7"], "M7", 2, 1),
        (["m7", "m8a", "m8"], "M8a", 1, 0.5),
        (["branch-site", "branch-site-null"], "bsA-null", 1, 0.5),
    ],
)
def test_each_pair_has_its_reference_distribution(run_copy, read, names, null, df, share):
    (evidence,) = read(*map(run_copy, names))
    statistic = 2 * (evidence.lnL - evidence.lrt.null_lnL)
    assert evidence.lrt.null_model == null
    expected = share * chi2.sf(statistic, df) if statistic > 0 else 1
    assert evidence.lrt.p_value == pytest.approx(expected)


def test_a_null_in_the_same_folder(run_copy, read):
    folder = run_copy("m8")
    shutil.copy(run_copy("m7") / "mlc", folder / "null.txt")
    assert read(folder)[0].lrt.null_model == "M7"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("F3x4", "F1x4"),
        ("(alder:", "(birch:"),
        ("np:  8", "np:  7"),
        ("Phe F TTT   ", "Phe F TTT 777"),
    ],
)
def test_a_null_of_other_data_or_settings_is_not_used(run_copy, read, edit, old, new):
    null = run_copy("m7")
    edit(null / "mlc", old, new)
    assert read(run_copy("m8"), null)[0].lrt is None


def test_two_candidate_nulls_are_not_guessed_between(run_copy, read, edit):
    other = run_copy("m7", to="other")
    edit(other / "mlc", "):   -3", "):   -4")
    (evidence,) = read(run_copy("m8"), run_copy("m7"), other)
    assert evidence.lrt is None
    assert any("Several fits of M7" in note for note in evidence.notes)


def test_a_null_goes_with_its_own_foreground(run_copy, read):
    own, other = read(*map(run_copy, ["branch-site", "branch-site-other", "branch-site-null"]))
    assert own.lrt.null_model == "bsA-null"
    assert other.lrt is None


def test_no_null_is_shared_when_foregrounds_are_unknown(run_copy, read):
    names = ["branch-site", "branch-site-other", "branch-site-null"]
    found = read(*(run_copy(name, without=["tree.nwk"]) for name in names))
    assert [evidence.lrt for evidence in found] == [None, None]


def test_the_null_that_was_asked_for_is_used(run_copy, read):
    runs = [*map(run_copy, ["m7", "m8a", "m8"])]
    assert [read(*runs, null=null)[0].lrt.null_model for null in ("M7", "M8a")] == ["M7", "M8a"]
    with pytest.raises(InputError, match="Add a run of M8a"):
        read(runs[0], runs[2], null="M8a")
    with pytest.raises(InputError, match="null of none of the fits"):
        read(*runs, null="M1a")


def test_a_null_with_other_classes_is_named_and_not_replaced(run_copy, read):
    runs = [run_copy("m8"), run_copy("m7"), run_copy("m8a", without=["rst"])]
    main = runs[2] / "mlc"
    fewer = re.sub(r"(?m)^([pw]:) +\S+", r"\1", main.read_text())
    main.write_text(re.sub(r"\(K=(\d+)\)", lambda k: f"(K={int(k[1]) - 1})", fewer))
    with pytest.raises(InputError, match=r"--null M8a.* beta classes \(ncatG\)"):
        read(*runs, null="M8a")
    assert "beta classes" in " ".join(read(*runs)[0].notes)
