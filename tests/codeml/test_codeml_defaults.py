"""The posterior that a run gets when none is named."""

import re

import pytest

from fdr_plugin import InputError, scan, select

DATA = ["alignment.phy", "tree.nwk"]


@pytest.fixture
def unsupported(run_copy):
    """The example without its data, and with a null that fits as well as M2a."""
    run = run_copy("example", to="unsupported", without=DATA)
    null, alternative = re.findall(r"lnL\(.*\): *(\S+)", (run / "mlc").read_text())[-2:]
    for name in ("mlc", "rst"):
        (run / name).write_text((run / name).read_text().replace(null, alternative))
    return run


def test_a_run_with_its_data_is_robust_with_bebs_list_beside_it(run_copy):
    run = run_copy("example")
    results, (beb,) = select(run), select(run, posterior="beb")
    assert results[0].evidence.posterior_type == "robust"
    assert results[0].table()["posterior_beb"] == beb.evidence.values.tolist()
    listed = ", ".join(map(str, beb.selected_sites))
    assert re.search(rf"BEB's list +\d+ sites: {listed}\n", results.render())
    assert "Caution" not in results.render()


def test_data_that_have_moved_can_be_given(run_copy):
    whole, bare = run_copy("example"), run_copy("example", to="bare", without=[*DATA, "rst"])
    (given,) = select(bare, alignment=whole / "alignment.phy")
    assert given.evidence.values == pytest.approx(select(whole)[0].evidence.values)
    with pytest.raises(InputError, match="alignment"):
        select(bare, posterior="robust")


def test_a_releases_broken_beb_does_not_stop_the_default(run_copy, edit):
    edit((run := run_copy("m8")) / "mlc", "4.9j", "4.9c")
    (result,) = select(run)
    assert result.evidence.posterior_type == "robust"
    assert "posterior_beb" not in result.table()


def test_an_rst_alone_has_data_if_they_lie_beside_it(run_copy):
    (result,) = select(run_copy("example", without=["mlc"]), posterior="beb")
    assert result.evidence.reading.data.codons.n_sites == len(result.selected)


def test_without_data_the_summary_opens_with_what_to_supply(run_copy):
    results = select(run_copy("example", without=DATA))
    assert results[0].evidence.posterior_type == "beb"
    assert results[0].selected.any()
    opening = " ".join(results.render().splitlines()[1:3])
    assert re.search(r"Caution +The level holds only under codeml's model.*--alignment", opening)


def test_the_default_beb_waits_for_the_genes_test(unsupported, tmp_path):
    results = select(unsupported)
    assert (results[0].evidence.lrt.p_value, results[0].selected_source_sites) == (1, [])
    assert "it does not pass, so BEB gives no list" in " ".join(results.render().split())
    results.write(saved := tmp_path / "saved.json")
    assert not select(saved, alpha=0.3)[0].selected.any()
    assert select(saved, posterior="beb")[0].selected.any()


def test_beb_by_name_lists_sites_and_says_that_the_test_disagrees(unsupported):
    results = select(unsupported, posterior="beb")
    assert results[0].selected.any()
    assert "it disagrees with the list" in " ".join(results.render().split())
    assert any("disagrees" in note for note in results[0].notes)


def test_a_table_of_posteriors_opens_with_a_caution(cli):
    lines = cli("select", "-", stdin="site,PP\n1,0.99\n2,0.1\n").out.splitlines()
    assert re.search("Caution.*only under the model behind.*fdr-plugin fit", " ".join(lines[1:3]))


def test_a_scan_has_the_same_defaults(run_copy, unsupported, tmp_path_factory):
    run_copy("example")
    study, out = unsupported.parent, tmp_path_factory.mktemp("out")
    mixed = scan(study, out=out, jobs=1)
    assert (mixed.rule, mixed.genes["evidence"]) == ("two-level", ["robust", "beb"])
    assert mixed.summary().startswith("For 1 of 2 genes: The level holds only under codeml's")
    assert scan(study, out=out, jobs=1, rule="per-gene").genes["n_selected"][1] == 0
    named = scan(study, out=out, jobs=1, rule="per-gene", posterior="beb")
    assert named.genes["n_selected"][1] > 0
    assert "disagrees" in named.genes["notes"][1]
