"""Runs in GENE/MODEL/START/, and what else a folder may hold."""

import re

import pytest

from fdr_plugin import select


@pytest.fixture
def start(run_copy):
    """A copy of a run that ended lower by a whole number of log units."""

    def copy(name, to, lower=0, **options):
        folder = run_copy(name, to=to, **options)
        lnL = re.search(r"lnL\(.*\): +(\S+)", (folder / "mlc").read_text())[1]
        for file in (folder / "mlc", folder / "rst"):
            file.write_text(file.read_text().replace(lnL, f"{float(lnL) - lower:.6f}"))
        return folder

    return copy


@pytest.mark.parametrize(
    ("fit", "null", "without"),
    [
        ("m8", "m8a", []),
        ("branch-site", "branch-site-null", []),
        ("branch-site", "branch-site-null", ["tree.nwk"]),
    ],
)
def test_the_best_start_of_each_model_counts(start, tmp_path, fit, null, without):
    for name, model in ((fit, "alt"), (null, "null")):
        for folder, lower in (("w0.4", 7), ("w1.5", 0), ("w4", 2)):
            start(name, f"study/CD4/{model}/{folder}", lower, without=without)
    gene = tmp_path / "study" / "CD4"
    [expected] = select([gene / "alt/w1.5", gene / "null/w1.5"])
    for given in (gene, gene.parent, [gene / "alt", gene / "null/w1.5"]):
        [found] = select(given)
        assert found.evidence.lrt == expected.evidence.lrt is not None
        assert any("Of 3 starts" in note for note in found.notes)
    assert select(gene)[0].evidence.gene == select(gene.parent)[0].evidence.gene == "CD4"


@pytest.mark.parametrize("without", [[], ["tree.nwk"]])
def test_other_foregrounds_are_no_starts(start, tmp_path, without):
    start("branch-site", "gene/alt/apes", without=without)
    start("branch-site-other", "gene/alt/bats", without=without)
    assert [each.evidence.gene for each in select(tmp_path / "gene")] == ["apes", "bats"]


def test_a_start_that_was_killed_is_left_out(start, tmp_path):
    start("m8", "gene/M8/start1")
    main = start("m8", "gene/M8/start2") / "mlc"
    main.write_text(main.read_text().partition("lnL(")[0])
    [found] = select(tmp_path / "gene")
    assert any("start2/mlc did not finish" in note for note in found.notes)


def test_a_run_that_crashed_while_printing_its_grid(run_copy):
    whole, cut = run_copy("example"), run_copy("example", to="cut")
    (cut / "mlc").write_text((cut / "mlc").read_text().partition("Posterior for p0-p1")[0])
    [expected], [found] = (select(folder, posterior="beb") for folder in (whole, cut))
    assert found.evidence.values.tolist() == expected.evidence.values.tolist()
    assert found.evidence.lrt == expected.evidence.lrt


def test_what_a_runs_folder_also_holds_is_named(run_copy):
    folder = run_copy("m8")
    run_copy("m7", to="m8/null")
    (folder / "fel.csv").write_text("site,alpha,beta,p-value\n1,1,2,0.5\n")
    (folder / "protein.out").write_text("AAML (in paml version 4.9)\n")
    notes = " ".join(select(folder)[0].notes)
    assert "fel.csv, null." in notes
    assert "protein.out: an amino acid run" in notes
