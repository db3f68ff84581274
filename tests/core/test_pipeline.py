"""Readings, options that do not apply, selecting again, and outputs that would cost data."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from fdr_adapters.codeml import reading

from fdr_plugin import InputError, Scan, fit, hookimpl, registry, scan, select, simulate
from fdr_plugin.phylo.alignment_files import load_alignment
from tests.core.core_cases import evidence

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
RUNS = Path(__file__).resolve().parents[1] / "codeml" / "runs"
P_VALUES = [0.0001, 0.002, 0.004, 0.012, 0.02, 0.028, 0.034, 0.5, 0.9, 0.95]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def genes(tmp_path):
    (folder := tmp_path / "genes").mkdir()
    for seed in (1, 2):
        gene = simulate("w10", taxa=5, codons=30, tree_length=4, seed=seed)
        (folder / f"g{seed}.fasta").write_text(gene.fasta)
        (folder / f"g{seed}.nwk").write_text(gene.newick)
    return folder


@pytest.mark.parametrize(
    "arguments",
    [
        "select codeml/mlc -o codeml/tree.nwk",
        "select codeml/mlc -o codeml/alignment.phy",
        "select codeml/mlc -o codeml/codeml.ctl",
        "select codeml -o codeml/true_sites.txt",
        "select hyphy/gene.fasta.FEL.json -o hyphy/gene.fasta",
        "select hyphy/gene.fasta.FEL.json --report hyphy/gene.nwk",
        "select tables/fubar.csv -o hyphy/gene.fasta.FEL.json",
    ],
)
def test_an_output_never_replaces_data(cli, examples, arguments):
    target = Path(arguments.split()[-1])
    before = target.read_bytes()
    assert cli(*arguments.split()).code == 2
    assert target.read_bytes() == before


def test_simulate_replaces_only_a_simulation(cli, examples):
    small = ("--taxa", 3, "--codons", 3)
    assert cli("simulate", "--out", "hyphy/gene", *small).code == 2
    assert Path("hyphy/gene.fasta").read_bytes() == (EXAMPLES / "hyphy/gene.fasta").read_bytes()
    assert [cli("simulate", "--out", "new", "--seed", n, *small).code for n in (1, 2)] == [0, 0]


def test_a_rescan_in_which_every_gene_fails_keeps_the_tables(genes, tmp_path):
    first = scan(genes, out=tmp_path / "out", jobs=1)
    with pytest.raises(InputError, match=r"earlier tables are kept.*nobody"):
        scan(genes, out=tmp_path / "out", jobs=1, reference="nobody")
    assert Scan.open(tmp_path / "out").sites("g1") == first.sites("g1")


def test_saved_fits_share_a_prior_as_fresh_ones_do(genes, tmp_path):
    (saved := tmp_path / "saved").mkdir()
    for name in ("g1", "g2"):
        fit(genes / f"{name}.fasta", tree=genes / f"{name}.nwk").write(saved / f"{name}.json")
    fresh, again = (scan(each, out=f"{each}-out", jobs=1) for each in (genes, saved))
    assert again.rule == "shared-prior"
    assert again.sites("g1")["posterior"] == pytest.approx(fresh.sites("g1")["posterior"], abs=1e-6)


def test_a_result_keeps_its_method_and_level_unless_told_otherwise(cli, tmp_path):
    results = select(P_VALUES, kind="pvalue", method="kfwer", k=0, alpha=0.04)
    results.write(saved := tmp_path / "saved.json")

    def outcome(*arguments):
        (result,) = cli("select", saved, *arguments, "--format", "json").json["results"]
        return result["method"], result["alpha"], result["n_selected"]

    assert outcome() == ("kfwer", 0.04, 3)
    assert outcome("--alpha", 0.05) == ("kfwer", 0.05, 3)
    assert outcome("--k", 2) == ("kfwer", 0.04, 4)
    assert outcome("--method", "bh", "--alpha", 0.05) == ("bh", 0.05, 7)
    assert select(results[:1])[0].selected_sites == select(results)[0].selected_sites == [1, 2, 3]


def test_a_saved_bootstrap_opens_without_its_model(tmp_path):
    first = select(RUNS / "m8", posterior="beb", method="bootstrap", replicates=3, alpha=0.3)
    first.write(saved := tmp_path / "saved.json")
    assert select(saved).render("tsv") == first.render("tsv")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("select codeml", "--column x --foreground x --replicates 7 --kind pvalue"),
        ("select hyphy/gene.fasta.FEL.json", "--tree hyphy/gene.nwk --site-column x"),
        ("select tables/fubar.csv", "--foreground x --statistic likelihood-ratio"),
        ("scan snakemake/genes --out out", "--column x --k 2"),
    ],
)
def test_options_that_do_not_apply_are_refused_by_name(cli, examples, command, options):
    run = cli(*command.split(), *options.split())
    assert run.code == 2
    assert all(flag in run.err for flag in options.split()[::2])


def test_the_fitted_tree_uses_the_alignment_that_was_given(tmp_path):
    main = shutil.copy(RUNS / "m8" / "mlc", tmp_path)
    (result,) = select(main, alignment=RUNS / "m8" / "alignment.phy")
    assert len(result.fitted_tree()) == 4


def test_a_model_is_rebuilt_once(monkeypatch):
    calls, rebuild = [], reading.rebuild
    monkeypatch.setattr(reading, "rebuild", lambda *given: calls.append(1) or rebuild(*given))
    results = select(RUNS / "m8", posterior="robust", method="bootstrap", replicates=2)
    select(results, posterior="beb")[0].fitted_tree()
    assert len(calls) == 1


@pytest.mark.parametrize("run", ["hky-rev", "cleaned"])
def test_a_runs_data_need_no_model(run):
    reading = select(RUNS / run, posterior="beb")[0].evidence.reading
    given = load_alignment(RUNS / run / "alignment.phy")
    assert reading.data.codons.n_sites == len(given.sequences[0]) // 3
    assert reading.data.topology.n_tips == len(given.names)
    assert "model" not in vars(reading)


def test_a_plugins_model_serves_the_bootstrap():
    (run,) = select(RUNS / "m8", posterior="beb", method="bootstrap", replicates=3)

    class Plugin:
        @hookimpl
        def fdr_fitted_model(self, evidence):
            return evidence.origin

    own = evidence(run.evidence.values, posterior_type="beb", origin=run.evidence.reading.model)
    manager = registry._load()[0]
    manager.register(plugin := Plugin())
    try:
        (result,) = select(own, method="bootstrap", replicates=3)
    finally:
        manager.unregister(plugin)
    np.testing.assert_array_equal(result.q_values, run.q_values)


@pytest.mark.parametrize("own", ["good", 0.93, {"rmse": 1}])
def test_a_plugins_detail_may_be_called_fit(own, tmp_path):
    results = select(evidence([0.99, 0.1], program="mine", details={"fit": own}))
    assert "analysed in mine" in results.render("report")
    results.write(saved := tmp_path / "saved.json")
    assert select(saved)[0].evidence.details["fit"] == own


def test_names_that_differ_in_a_latin_1_letter_stay_apart(tmp_path):
    (path := tmp_path / "gene.fasta").write_bytes(">café\nATG\n>cafè\nATG\n".encode("latin-1"))
    assert len(set(load_alignment(path).names)) == 2


def test_results_survive_pickling(genes):
    results = fit(genes / "g1.fasta", tree=genes / "g1.nwk")
    assert pickle.loads(pickle.dumps(results)).render("tsv") == results.render("tsv")


def test_a_default_fit_loads_nothing_that_it_does_not_use(genes):
    script = (
        "import sys; from fdr_plugin.cli import main; main(['fit', *sys.argv[1:]]);"
        "print({'Bio', 'scipy', 'ete3', 'msgspec'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, genes / "g1.fasta", "--tree", genes / "g1.nwk"]
    assert subprocess.check_output(command, text=True).endswith("set()\n")
