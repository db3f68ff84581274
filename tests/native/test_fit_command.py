import json
import subprocess
import sys

import numpy as np
import pytest

import fdr_plugin


def column(result, name):
    return [site[name] for site in result["sites"]]


@pytest.mark.parametrize(
    ("options", "model", "null", "posterior"),
    [
        ([], "M2a", "M1a", "robust"),
        (["--model", "m8", "--posterior", "beb"], "M8", "M7", "beb"),
        (["--model", "M8", "--null", "M8a", "--posterior", "neb"], "M8", "M8a", "neb"),
        (["--model", "M3"], "M3", "M0", "robust"),
    ],
)
def test_site_models_find_strongly_selected_sites(
    cli, gene, gene_files, options, model, null, posterior
):
    (result,) = cli("fit", *gene_files, *options, "--format", "json").json["results"]
    assert (result["model"], result["posterior_type"]) == (model, posterior)
    assert result["lrt"]["null_model"] == null
    assert result["lrt"]["p_value"] < 1e-4
    assert column(result, "site") == list(range(1, 91))
    assert gene.positive[column(result, "selected")].mean() >= 0.75
    assert np.array(column(result, "mean_omega"))[gene.positive].mean() > 3


def test_a_foreground_by_label_and_by_name_give_one_fit(cli, gene, gene_files, tmp_path):
    labelled = tmp_path / "labelled.nwk"
    labelled.write_text(gene.newick.replace("t3:", "t3{Foreground}:"))
    common = ("--model", "bsA", "--format", "json")
    (by_label,) = cli("fit", gene_files[0], "--tree", labelled, *common).json["results"]
    (by_name,) = cli("fit", *gene_files, "--foreground", "t3", *common).json["results"]
    assert by_label["posterior_type"] == "robust"
    assert "mixture" in by_label["lrt"]["distribution"]
    assert by_label["sites"] == by_name["sites"]


def test_a_saved_fit_gives_every_posterior_and_level_without_a_refit(cli, gene_files, tmp_path):
    saved = tmp_path / "saved.json"
    assert cli("fit", *gene_files, "--posterior", "beb", "--output", saved).code == 0
    for options in (["--posterior", "neb", "--alpha", "0.2"], ["--posterior", "robust"]):
        (again,) = cli("select", saved, *options, "--format", "json").json["results"]
        (fresh,) = cli("fit", *gene_files, *options, "--format", "json").json["results"]
        assert column(again, "posterior") == pytest.approx(column(fresh, "posterior"))
        assert column(again, "selected") == column(fresh, "selected")


def test_an_altered_saved_model_is_refused(cli, gene_files):
    document = cli("fit", *gene_files, "--format", "json").json
    document["results"][0]["details"]["fit"]["kappa"] *= 2
    run = cli("select", "-", "--method", "bootstrap", stdin=json.dumps(document))
    assert run.code == 2
    assert "does not reproduce its lnL" in run.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--model", "M1a"], "M2a, M3, M8, bsA"),
        (["--null", "M7"], "M1a"),
        (["--model", "bsA"], "no branch is foreground"),
        (["--foreground", "t1"], "--model bsA"),
        (["--model", "M3", "--posterior", "beb"], "no beb posterior"),
        (["--codon-freq", "7"], "cannot be fitted"),
    ],
)
def test_options_that_cannot_be_met_are_refused(cli, gene_files, options, cause):
    run = cli("fit", *gene_files, *options)
    assert run.code == 2
    assert cause in run.err


@pytest.mark.parametrize("model", ["M2a", "M8", "M3"])
@pytest.mark.parametrize(
    ("sequences", "tree"),
    [
        (["ATGGCCAAA"] * 3, "(a,b,c);"),
        (["ATGGCCAAA", "ATGGCTAGA"], "(a,b);"),
        (["ATG---AAA", "---------", "CTG---AAG"], "(a:0,b:0,c:0);"),
        (["ATG", "ATG", "ATG"], "(a:1e6,b:1e6,c:1e6);"),
    ],
)
def test_data_with_next_to_no_signal_give_an_empty_list(cli, sequences, tree, model):
    fasta = "".join(f">{name}\n{row}\n" for name, row in zip("abc", sequences, strict=False))
    run = cli("fit", "-", "--tree", tree, "--model", model, "--format", "json", stdin=fasta)
    (result,) = run.json["results"]
    assert result["lnL"] < 1e-6
    assert not any(column(result, "selected"))


def test_the_api_takes_and_gives_an_ete3_tree(gene, gene_files):
    import ete3

    (from_file,) = fdr_plugin.fit(gene_files[0], tree=gene_files[2])
    (from_object,) = fdr_plugin.fit(gene_files[0], tree=ete3.Tree(gene.newick))
    assert from_object.selected_sites == from_file.selected_sites != []
    tree = from_object.fitted_tree()
    assert tree.robinson_foulds(ete3.Tree(gene.newick), unrooted_trees=True)[0] == 0
    lengths = from_object.evidence.details["fit"]["lengths"]
    assert sorted(node.dist for node in tree.get_descendants()) == pytest.approx(sorted(lengths))


def test_a_fit_under_m2a_loads_no_heavy_library(gene_files):
    script = (
        "import sys; from fdr_plugin.cli import main; assert not main(sys.argv[1:]);"
        "assert not {'scipy', 'ete3', 'matplotlib', 'loky'} & set(sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script, "fit", *gene_files], capture_output=True)
    assert run.returncode == 0, run.stderr


def test_simulate_writes_a_gene_that_fit_reads_and_a_seed_repeats(cli, tmp_path):
    for name, seed in (("one", 1), ("same", 1), ("other", 2)):
        options = ("--taxa", 5, "--codons", 60, "--omegas", "0.1,8", "--shares", "0.8,0.2")
        assert cli("simulate", "--out", tmp_path / name, *options, "--seed", seed).code == 0
    one, same, other = ((tmp_path / f"{n}.fasta").read_text() for n in ("one", "same", "other"))
    assert one == same != other
    truth = [row.split("\t") for row in (tmp_path / "one.truth.tsv").read_text().splitlines()[1:]]
    assert {(row[1], row[2], row[4]) for row in truth} == {
        ("1", "0.1", "false"),
        ("2", "8", "true"),
    }
    (result,) = fdr_plugin.fit(tmp_path / "one.fasta", tree=tmp_path / "one.nwk")
    assert len(result.selected) == len(truth) == 60


def test_simulate_keeps_the_users_tree_file(cli, gene_files, tmp_path):
    run = cli("simulate", "--out", tmp_path / "gene", "--tree", gene_files[2])
    assert run.code == 2
    assert "part of the input" in run.err


def test_simulate_asks_for_a_prefix_when_given_a_folder(cli, tmp_path):
    run = cli("simulate", "--out", f"{tmp_path}/", "--taxa", 3, "--codons", 3)
    assert (run.code, list(tmp_path.iterdir())) == (2, [])
    assert "start of file names" in run.err
