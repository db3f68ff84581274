import gzip
import re
import shutil
import subprocess
import sys

import pytest

from fdr_plugin.errors import InputError

KEPT = [column for column in range(1, 41) if column not in (3, 10, 20)]


def test_the_example_finds_only_true_sites(run_copy, cli):
    folder = run_copy("example")
    (result,) = cli("select", folder, "--format", "json").json["results"]
    found = {site["site"] for site in result["sites"] if site["selected"]}
    assert len(found) == 12
    assert found <= set(map(int, (folder / "true_sites.txt").read_text().split()))


def test_every_way_in_gives_the_same_posteriors(run_copy, cli):
    def posteriors(*args, **stdin):
        (result,) = cli("select", *args, "--posterior=beb", "--format=json", **stdin).json[
            "results"
        ]
        return [site["posterior"] for site in result["sites"]], result["lrt"]

    folder, packed = run_copy("example"), run_copy("example", to="packed", without=["mlc", "rst"])
    for name, new in (("mlc", "a.txt.gz"), ("rst", "b.gz")):
        windows = (folder / name).read_bytes().replace(b"\n", b"\r\n")
        (packed / new).write_bytes(gzip.compress(windows))
    expected = posteriors(folder)
    assert len(expected[0]) == 150
    assert (
        posteriors(packed) == posteriors(folder / "mlc") == posteriors(folder / "rst") == expected
    )
    assert posteriors(folder, folder / "mlc", folder / "rst") == expected
    assert posteriors("-", stdin=(folder / "rst").read_bytes()) == expected


def test_select_imports_nothing_heavy(run_copy):
    script = (
        "import sys; from fdr_plugin.cli import main; "
        "main(['select', sys.argv[1], '--posterior=beb']);"
        "print({'scipy', 'ete3', 'Bio'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, run_copy("cleaned")]
    assert subprocess.check_output(command, text=True).endswith("set()\n")


def test_a_main_file_alone_lists_the_sites_above_a_half(run_copy, read):
    (whole,) = read(run_copy("example"))
    (listed,) = read(run_copy("example", to="alone", without=["rst"]))
    above = whole.values > 0.5
    assert (listed.complete, listed.n_tests, listed.unlisted_at_most) == (False, 150, 0.5)
    assert listed.sites.tolist() == whole.sites[above].tolist()
    assert listed.values == pytest.approx(whole.values[above], abs=listed.rounding + 1e-5)
    assert listed.columns["mean_omega"][0] == whole.columns["mean_omega"][listed.sites[0] - 1]


@pytest.mark.parametrize("other", ["branch-site-other", "branch-site-null", "m8"])
def test_another_runs_rst_is_not_used(run_copy, read, other):
    folder = run_copy("branch-site")
    shutil.copy(run_copy(other) / "rst", folder)
    (evidence,) = read(folder)
    assert not evidence.complete
    assert any("rst is not used" in note for note in evidence.notes)


@pytest.mark.parametrize(
    ("name", "model"), [("m8", "M8"), ("branch-site", "bsA"), ("cleaned", "M2a")]
)
def test_a_lone_rst_is_named_by_its_shape(run_copy, read, name, model):
    assert read(run_copy(name, without=["mlc"]))[0].model == model


@pytest.mark.parametrize("without", [[], ["mlc"], ["rst"]])
@pytest.mark.parametrize("name", ["m7", "m8a", "branch-site-null"])
def test_null_models_are_refused(run_copy, read, name, without):
    with pytest.raises(InputError, match="no positive class"):
        read(run_copy(name, without=without))


def test_a_model_that_the_run_lacks(run_copy, read):
    with pytest.raises(InputError, match="no fit of M8, only M1a, M2a"):
        read(run_copy("example"), model="M8")


def test_site_patterns_are_not_taken_for_sites(run_copy, read):
    with pytest.raises(InputError, match="site patterns"):
        read(run_copy("patterns"))


@pytest.mark.parametrize("version", ["4.9", "4.9c", "4.9e", "4.9f"])
def test_the_broken_m8_beb_is_refused(run_copy, read, edit, version):
    folder = run_copy("m8")
    edit(folder / "mlc", "4.9j", version)
    with pytest.raises(InputError, match="wrongly"):
        read(folder, posterior="beb")
    (folder / "alignment.phy").unlink()
    with pytest.raises(InputError, match="wrongly"):
        read(folder)


def test_the_coarse_grid_is_refused(run_copy, read, edit):
    folder = run_copy("example")
    edit(folder / "mlc", "0.350  0.450  0.550  0.650  0.750  0.850  0.950", "0.350")
    with pytest.raises(InputError, match="4 grid points"):
        read(folder, posterior="beb")


@pytest.mark.parametrize(
    ("old", "new"), [("NSsites = 1 2", "NSsites = 1 2 7 8"), ("ndata = 2", "ndata = 3")]
)
def test_a_run_killed_between_fits(run_copy, read, edit, old, new):
    folder = run_copy("two-data-sets")
    edit(folder / "codeml.ctl", old, new)
    with pytest.raises(InputError, match="did not finish"):
        read(folder)


def test_data_sets_have_their_own_columns(run_copy, read):
    for without in ([], ["alignment.phy", "codeml.ctl"]):
        first, second = read(run_copy("two-data-sets", to=f"copy{len(without)}", without=without))
        assert first.gene != second.gene
        assert (first.sites.tolist(), second.sites.tolist()) == (KEPT, list(range(1, 41)))


def test_a_column_removed_only_for_its_stop(run_copy, read):
    (evidence,) = read(run_copy("stop-echoed", without=["alignment.phy"]))
    assert set(range(1, 41)) - set(evidence.sites) == {10}


@pytest.mark.parametrize("without", [[], ["mlc"]])
def test_columns_are_unknown_without_the_alignment(run_copy, read, without):
    alignment = run_copy("cleaned", to="whole") / "alignment.phy"
    folder = run_copy("cleaned", without=["alignment.phy", *without])
    assert read(folder)[0].sites is None
    assert read(folder, alignment=alignment)[0].sites.tolist() == KEPT


def test_an_edited_control_file_does_not_outweigh_the_alignment(run_copy, read, edit):
    folder = run_copy("cleaned")
    edit(folder / "codeml.ctl", "cleandata = 1", "cleandata = 0")
    assert read(folder)[0].sites.tolist() == KEPT


def test_an_alignment_with_its_gap_elsewhere_is_not_the_runs(run_copy, read):
    folder = run_copy("cleaned")
    path = folder / "alignment.phy"
    path.write_text(re.sub(r"---(.{30})", r"\1---", path.read_text()))
    assert read(folder)[0].sites is None
    with pytest.raises(InputError, match="is not the alignment of"):
        read(folder, alignment=path)


def test_runs_with_the_same_folder_name_stay_apart(run_copy, read):
    first, second = read(run_copy("m8", to="a/M8"), run_copy("m8", to="b/M8"))
    assert first.gene != second.gene


def test_a_folder_of_runs_is_read_as_its_subfolders(run_copy, cli, tmp_path):
    runs = [run_copy(name, to=f"gene/{name}") for name in ("m7", "m8")]
    (tmp_path / "gene" / "never-ran").mkdir()
    whole = cli("select", tmp_path / "gene", "--format", "json")
    (found,), (named,) = (
        whole.json["results"],
        cli("select", *runs, "--format", "json").json["results"],
    )
    assert (found["sites"], found["lrt"]) == (named["sites"], named["lrt"])
    assert found["lrt"]["null_model"] == "M7"
    assert "never-ran" in whole.out


def test_a_control_file_may_have_unmarked_comments(run_copy, read, edit):
    folder = run_copy("m8", without=["alignment.phy"])
    edit(folder / "codeml.ctl", "\n", "  as usual\n")
    assert read(folder)[0].sites.tolist() == list(range(1, 41))
