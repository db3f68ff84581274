import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import false_discovery_control as bh

import fdr_plugin
from fdr_plugin import InputError, Scan, scan
from fdr_plugin.posterior.stage import study_summary
from fdr_plugin.scanning.rules import shared_prior_rule

pytestmark = pytest.mark.usefixtures("in_process")

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = Path(__file__).parents[1] / "codeml" / "runs"
FUBAR, FEL = EXAMPLES / "hyphy/gene.fasta.FUBAR.json.gz", EXAMPLES / "hyphy/gene.fasta.FEL.json"


def test_alignments_share_a_prior(alignments, out, cli, table):
    (alignments / "short.fasta").write_text(">a\nATGA\n>b\nATG\n")
    run = cli("scan", alignments, "--out", out, "--alpha", 0.2, "--sites", "3-30")
    assert run.code == 0, run.err
    assert "3 ok (0 reused), 1 failed" in run.out
    genes, sites = table(out / "genes.tsv"), table(out / "sites.tsv")
    assert [gene["status"] for gene in genes] == ["ok", "ok", "ok", "failed"]
    assert genes[3]["reason"].startswith("short.fasta")

    fits = [
        fdr_plugin.fit(path, tree=path.with_suffix(".nwk"))[0].evidence
        for path in sorted(alignments.glob("g?.fasta"))
    ]
    summaries = [study_summary(fit, fdr_plugin.Options()) for fit in fits]
    support = np.array([each.support for each in summaries])
    expected = shared_prior_rule(support, (each.positive[:, 2:30] for each in summaries), 0.2)

    def column(name, rows=sites):
        return pytest.approx([float(row[name]) for row in rows])

    assert list(range(3, 31)) * 3 == column("site")
    assert np.concatenate(expected.posteriors) == column("posterior")
    assert np.concatenate(expected.q_values) == column("q_value")
    assert np.concatenate([fit.values[2:30] for fit in fits]) == column("per_gene_posterior")
    assert expected.gene_q_values == column("q_value", genes[:3])
    assert [fit.lrt.p_value for fit in fits] == column("lrt_p_value", genes[:3])
    assert all((row["selected"] == "true") == (float(row["q_value"]) <= 0.2) for row in sites)


def test_only_what_changed_is_fitted_again(alignments, out):
    def reused(**options):
        return scan(alignments, out=out, **{"posterior": "beb", **options}).n_reused

    assert (reused(), reused(alpha=0.2), reused(rule="per-gene", method="threshold")) == (0, 3, 3)
    path = alignments / "g1.fasta"
    before, text = path.stat(), path.read_text()
    path.write_text(text.replace(">t1", ">tx").replace(">t2", ">t1").replace(">tx", ">t2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert reused() == 2
    assert reused(fix_kappa=2.0) == 0


def test_a_species_tree_is_pruned_and_watched(alignments, out):
    for own in alignments.glob("*.nwk"):
        own.unlink()
    tree = alignments / "species.nwk"
    tree.write_text("((t1,t2),(t3,other),(t4,t5));")
    result = scan(alignments, out=out, tree=tree, posterior="beb")
    assert all("pruned" in notes for notes in result.genes["notes"])
    tree.write_text("((t1,t3),(t2,other),(t4,t5));")
    assert scan(alignments, out=out, tree=tree, posterior="beb").n_reused == 0


def test_bootstrap_lists_stand_alone_and_survive_a_new_level(alignments, out):
    options = {"method": "bootstrap", "replicates": 5, "posterior": "beb"}
    (alignments / "one.txt").write_text("alignment tree\ng0.fasta g0.nwk\n")
    scan(alignments / "one.txt", out=out, **options)
    result = scan(alignments / "one.txt", out=out, alpha=0.3, **options)
    [alone] = fdr_plugin.fit(
        alignments / "g0.fasta", tree=alignments / "g0.nwk", alpha=0.3, **options
    )
    assert (result.rule, result.n_reused) == ("per-gene", 1)
    assert result.sites("g0")["selected"] == alone.selected.tolist()


def test_codeml_runs_get_the_two_level_rule(study, out):
    folder = study(
        {
            "a": EXAMPLES / "codeml",
            "b/alt": RUNS / "m8",
            "b/null": RUNS / "m8a",
            "c_M8": RUNS / "m8",
        }
    )
    result = fdr_plugin.scan(folder, out=out, posterior="beb")
    [a] = fdr_plugin.select(EXAMPLES / "codeml", posterior="beb")
    [b] = fdr_plugin.select([RUNS / "m8", RUNS / "m8a"], posterior="beb")
    assert result.rule == "two-level"
    assert "averaged over chosen genes" in result.claim
    tests = bh([a.evidence.lrt.p_value, b.evidence.lrt.p_value, 1])
    assert result.genes["q_value"] == pytest.approx(tests)
    sites = result.sites("a")
    assert sites["per_gene_q_value"] == a.q_values.tolist()
    assert sites["selected"] == (a.q_values <= 0.05 * np.mean(tests <= 0.05)).tolist()
    assert any(sites["selected"])

    study({"c_M7": RUNS / "m7"})
    result = fdr_plugin.scan(folder, out=out, posterior="beb")
    assert (result.n_reused, result.genes["null_model"]) == (2, ["M1a", "M8a", "M7"])
    assert result.genes["gene"] == ["a", "b", "c"]
    with pytest.raises(InputError, match="is one run"):
        scan(folder / "a", out=out)


def test_a_file_that_turns_up_later_is_read(study, out):
    folder = study({"a/mlc": EXAMPLES / "codeml/mlc"})
    (folder / "list.txt").write_text("a/mlc\n")
    study({f"a/{name}": EXAMPLES / "codeml" / name for name in ("alignment.phy", "codeml.ctl")})
    assert scan(folder / "list.txt", out=out, posterior="beb").genes["complete"] == [False]
    assert scan(folder / "list.txt", out=out, posterior="beb").n_reused == 1
    study({"a/rst": EXAMPLES / "codeml/rst"})
    assert scan(folder / "list.txt", out=out, posterior="beb").genes["complete"] == [True]


def test_a_changed_result_in_a_genes_folder_is_read_again(study, out):
    folder = study({"a/x.FEL.json": FEL, "b/alt": RUNS / "m8", "b/null": RUNS / "m8a"})
    before = scan(folder, out=out)
    assert scan(folder, out=out).n_reused == 2
    # Neither file changes its size.
    for name, old, new in [
        ("a/x.FEL.json", '"runtime":"2.5', '"runtime":"9.9'),
        ("b/null/mlc", f"{before.genes['null_lnL'][1]:.6f}", "-999.000000"),
    ]:
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))
    after = scan(folder, out=out)
    assert (after.n_reused, after.genes["null_lnL"][1]) == (0, -999)
    assert any("9.9" in program for program in after.programs)


def test_a_null_that_had_not_started_is_read_later(study, out):
    folder = study({"a": RUNS / "m8"})
    (folder / "a/null.txt").touch()
    assert scan(folder, out=out).genes["null_model"] == [None]
    shutil.copy(RUNS / "m7/mlc", folder / "a/null.txt")
    assert scan(folder, out=out).genes["null_model"] == ["M7"]


def test_a_result_that_was_written_back_is_the_same_gene(study, out):
    folder = study({"a.FEL.json": FEL})
    fdr_plugin.select(folder / "a.FEL.json").write(folder / "a.FEL.fdr.json", format="hyphy")
    assert scan(folder, out=out).genes["status"] == ["ok"]


def test_a_file_of_several_genes_fails_with_that_reason(study, out):
    folder = study({"a": RUNS / "two-data-sets", "b": RUNS / "m8"})
    assert (
        "several genes, data sets or trees (a_data1, a_data2" in scan(folder, out=out).failures["a"]
    )


def test_sites_give_tables_of_hits_their_number_of_tests(study, out):
    folder = study({"a.tsv": EXAMPLES / "tables/fel-hits.tsv"})
    [alone] = fdr_plugin.select(folder / "a.tsv", sites="1-40")
    result = scan(folder, out=out, sites=np.arange(1, 41))
    assert result.sites("a")["q_value"] == pytest.approx(alone.q_values)


def test_posteriors_without_tests_make_no_claim(study, out):
    folder = study({"a": RUNS / "m8", "b": RUNS / "branch-site"})
    result = scan(folder, out=out)
    assert "No study-wide claim" in result.summary()
    assert result.genes["q_value"] == [None, None]
    assert result.sites("a")["q_value"] == fdr_plugin.select(RUNS / "m8")[0].q_values.tolist()
    with pytest.raises(InputError, match="pooled posteriors do not hold"):
        scan(folder, out=out, rule="pooled")


def test_a_gene_counts_once(study, out, cli):
    folder = study({"a.FEL.json": FEL, "a.FUBAR.json.gz": FUBAR})
    run = cli("scan", folder, "--out", out)
    assert run.code == 2
    assert "(FEL, FUBAR)" in run.err and "--model" in run.err
    assert scan(folder, out=out, model="FUBAR").rule == "shared-prior"


def test_mixed_evidence_makes_no_claim(study, out):
    result = scan(study({"a.FEL.json": FEL, "b": EXAMPLES / "codeml"}), out=out)
    assert result.rule == "per-gene" and "mixed" in result.claim
    assert set(result.sites("a")["posterior"]) == set(result.sites("b")["p_value"]) == {None}


def test_p_values_are_pooled_by_default(study, out):
    folder = study({"a.FEL.json": FEL, "b/x.FEL.json": FEL, "c.fa": EXAMPLES / "hyphy/gene.fasta"})
    p_values = fdr_plugin.select(FEL)[0].evidence.values
    result = scan(folder, out=out, method="bonferroni")
    assert result.sites("b")["q_value"] == pytest.approx(np.minimum(p_values * 160, 1))
    assert result.failures == {"c": "c.fa: has no result beside it"}
    result = scan(folder, out=out, rule="two-level")
    assert result.genes["p_value"][:2] == pytest.approx([bh(p_values).min()] * 2)


def test_any_name_stays_text(study, out, table):
    names = ["../up", "=1+1", "<script>", 'a "b"\tc', "A", "a", "007", "x" * 400]
    folder = study({f"{number}.json": FEL for number in range(len(names))})
    rows = ['"{}";{}.json'.format(name.replace('"', '""'), n) for n, name in enumerate(names)]
    text = "\r\n".join(["My study", "", "Gene ID;Result file", *rows, ";", "lost;lost.json"])
    (folder / "list.csv").write_text(text, encoding="utf-16")
    scan(folder / "list.csv", out=out)
    result = Scan.open(out)
    assert result.genes["gene"] == [*names, "lost"]
    assert result.failures["lost"].startswith("lost.json: cannot be read")
    assert all(result.sites(name)["site"] == list(range(1, 81)) for name in names)
    written = ["'=1+1" if name == "=1+1" else name for name in names]
    assert [row["gene"] for row in table(out / "sites.tsv")][::80] == written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gene,result\na,x\na,y\n", "line 3: a is also on line 2"),
        ("gene,result\na,x\nb,./x\n", "line 3: x is also on line 2"),
        ("gene,result\na,x,y\n", "line 2: has more cells"),
        ('gene,result\n"a,x\nb,y\n', "close its quotes"),
        ("gene,result\n", "lists no gene"),
        (">a\nATG\n", "neither a folder of genes nor a manifest"),
    ],
)
def test_a_bad_manifest_is_refused(tmp_path, out, text, message):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        scan(tmp_path / "list.csv", out=out)


def test_failures_are_counted_by_reason(study, out):
    folder = study({"a.json": FEL})
    for name, text in {"b.json": "", "c.json": "", "d.json": "{ cut"}.items():
        (folder / name).write_text(text)
    assert [count for count, _ in scan(folder, out=out).failures_by_reason()] == [2, 1]


def test_a_report_does_not_replace_a_genes_file(study, out):
    folder = study({"a.json": FEL})
    with pytest.raises(InputError, match="part of the input"):
        scan(folder, out=out).report(folder / "a.json")


def test_the_folder_is_guarded(study, out):
    folder = study({"a.json": FEL})
    out.mkdir()
    (out / "genes.tsv").write_text("mine")
    with pytest.raises(InputError, match="is not from a scan"):
        scan(folder, out=out)
    (out / "genes.tsv").unlink()
    result = scan(folder, out=out)
    scan(folder, out=out, sites="1-5")
    with pytest.raises(InputError, match="has changed"):
        result.sites("a")
    with closing(sqlite3.connect(out / "store.sqlite")) as store:
        store.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="has format 99"):
        scan(folder, out=out)
    (out / "store.sqlite").write_text("damaged" * 100)
    with pytest.raises(InputError, match="delete it"):
        scan(folder, out=out)
    (out / "store.sqlite").unlink()
    assert scan(folder, out=out).n_reused == 0


@pytest.mark.parametrize("inside", [".", "results"])
def test_a_scan_does_not_read_its_own_output(study, inside):
    folder = study({"a.json": FEL})
    scan(folder, out=folder / inside)
    assert scan(folder, out=folder / inside).genes["gene"] == ["a"]
