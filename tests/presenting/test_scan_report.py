import csv
import io
from pathlib import Path

import numpy as np
import pytest

from fdr_plugin import Options, SiteEvidence, scan
from fdr_plugin.output.report.study import render_scan_report
from fdr_plugin.output.report.study_methods import study_paragraph
from fdr_plugin.scanning.publish import publish
from fdr_plugin.scanning.result import Scan
from fdr_plugin.scanning.store import open_store, record_of

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HOSTILE = '</script>"\t#=1+1'


def synthetic_scan(folder, n_genes, n_sites):
    """Every 20th gene has two small p-values. The first has a hostile name, and the last fails."""
    p_values = np.random.default_rng(1).random((n_genes - 1, n_sites))
    p_values[::20, :2] /= 5000
    p_values[0] = 1e-9
    names = [HOSTILE, *(f"gene{number}" for number in range(1, n_genes))]
    sites = np.arange(1, n_sites + 1)
    common = {"kind": "pvalue", "sites": sites, "source_sites": sites, "model": "MEME"}
    with open_store(folder) as store:
        store.put(
            record_of(SiteEvidence(gene=name, values=values, **common))
            for name, values in zip(names, p_values, strict=False)
        )
        publish(folder, store, names, Options(), failures={names[-1]: "a <b>bad</b> tree"})
    return Scan.open(folder)


def test_20000_genes_open_on_a_paged_table_whose_slider_is_exact(browse, tmp_path):
    study = synthetic_scan(tmp_path / "out", 20_000, 4)
    seen = browse(
        render_scan_report(study, most_sites=2200),
        """
        seen.opens = [$("#genes").hidden, $("#fit").hidden, cells("#gene-table", 0).length];
        seen.counts = [0.05, 0.001, 1].map((level) => {
          enter("#alpha", level);
          return [Number($("#alpha-shown").textContent), parseInt($("#count").textContent)];
        });
        $("#gene-table td button").click();
        seen.first = [$("#fit-name").textContent, cells("#site-table", 0).length];
        enter("#gene-table input", "gene19999");
        $("#gene-table td button").click();
        seen.failed = $("#facts").textContent;
        """,
    )
    rows = csv.DictReader(io.StringIO((study.folder / "sites.tsv").read_text()), delimiter="\t")
    q_values = np.array([float(row["q_value"]) for row in rows])
    assert seen["opens"] == [False, True, 25]
    assert [count for _, count in seen["counts"]] == [
        (q_values <= level).sum() for level, _ in seen["counts"]
    ]
    assert 0.05 < seen["counts"][2][0] < 0.5
    assert seen["first"] == [HOSTILE, 4]
    assert "a <b>bad</b> tree" in seen["failed"]


@pytest.mark.parametrize(
    ("result", "rule", "said"),
    [
        ("codeml", "auto", ["M2a", "Yang 2007", "likelihood-ratio tests", "Bogomolov 2014"]),
        ("codeml", "per-gene", ["direct posterior", "no error rate holds"]),
        ("hyphy/gene.fasta.FEL.json", "auto", ["one-sided", "all genes were one family"]),
        ("hyphy/gene.fasta.FUBAR.json.gz", "auto", ["own robust", "learned across the genes"]),
    ],
)
def test_methods_name_the_rule_of_the_study(tmp_path, result, rule, said):
    (tmp_path / "genes.tsv").write_text(f"gene\tresult\na\t{EXAMPLES / result}\n")
    study = scan(tmp_path / "genes.tsv", out=tmp_path / "out", rule=rule, jobs=1)
    assert [words for words in said if words not in study_paragraph(study)] == []
    assert '"follows_q":true' in render_scan_report(study)


def test_the_command_writes_a_report_into_a_new_output_folder(cli, browse, tmp_path):
    result, out = EXAMPLES / "hyphy/gene.fasta.FEL.json", tmp_path / "out"
    (tmp_path / "genes.tsv").write_text(f"gene\tresult\na\t{result}\nb\tmissing.json\n")
    command = ("scan", tmp_path / "genes.tsv", "--out", out, "--jobs", 1, "--alpha", 0.2)
    run = cli(*command, "--report", out / "report.html")
    assert run.code == 0, run.err
    seen = browse(
        (out / "report.html").read_text("utf-8"),
        """
        seen.genes = cells("#gene-table", 0);
        seen.count = parseInt($("#count").textContent);
        """,
    )
    assert seen["genes"] == ["a", "b"]
    assert seen["count"] == Scan.open(out).genes["n_selected"][0] > 0

    refused = cli(*command, "--report", tmp_path / "genes.tsv")
    assert (refused.code, "part of the input" in refused.err) == (2, True)
