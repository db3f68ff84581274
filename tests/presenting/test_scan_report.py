import numpy as np
import pytest

from fdr_plugin import Options, SiteEvidence, scan
from fdr_plugin.output.gene_view import GeneView
from fdr_plugin.output.report.study import render_scan_report
from fdr_plugin.output.report.study_methods import study_paragraph
from fdr_plugin.scanning.publish import publish
from fdr_plugin.scanning.result import Scan
from fdr_plugin.scanning.store import open_store, record_of, stored_view
from tests.presenting.pages import EXAMPLES, evidence_of
from tests.presenting.reader import rows_in

HOSTILE = '</script>"\t#=1+1'


def synthetic_scan(folder, n_genes, n_sites):
    """Every 20th gene has two small p-values. The first has a hostile name, and the last fails."""
    p_values = np.random.default_rng(1).random((n_genes - 1, n_sites))
    p_values[::20, :2] /= 5000
    p_values[0] = 1e-9
    p_values[1] = 1e-3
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


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return synthetic_scan(tmp_path_factory.mktemp("study"), 600, 4)


def rows_of(study, name):
    return rows_in((study.folder / name).read_text("utf-8"))


def test_a_study_lists_its_sites_across_genes_exactly_at_any_level_that_it_holds(read, study):
    page, sites = read(render_scan_report(study, most_sites=75)), rows_of(study, "sites.tsv")
    for level in (0.05, 0.001):
        page.set_level(level)
        wanted = [(row["gene"], row["site"]) for row in sites if float(row["q_value"]) <= level]
        copied = [(row["gene"], row["site"]) for row in rows_in(page.copied("#study-table"))]
        assert sorted(copied) == sorted(wanted)
        assert f"; {len(wanted)} sites selected" in page.text("#count")
    page.set_level(0.9)
    assert "at most 0." in page.text("#caution")


def test_a_selected_gene_counts_though_none_of_its_sites_is(read, tmp_path):
    study = synthetic_scan(tmp_path, 40, 4)
    page = read(render_scan_report(study))
    level = 0.0152
    page.set_level(level)
    genes = {r["gene"] for r in rows_of(study, "genes.tsv") if float(r["q_value"] or 1) <= level}
    with_sites = {r["gene"] for r in rows_of(study, "sites.tsv") if float(r["q_value"]) <= level}
    assert genes > with_sites
    assert page.text("#count").startswith(f"{len(genes)} of 39 genes selected;")
    assert page.text("#count").endswith(f"in {len(with_sites)} genes; 1 gene failed")
    page.click("#gene-table [type=checkbox]")
    assert len(page.column("#gene-table", "Gene")) == len(genes)


def test_a_failed_gene_gives_its_reason_and_focus_follows_it(read, study):
    page = read(render_scan_report(study, most_sites=75))
    assert page.texts("#fit-name") == []
    page.filter("#gene-table", "gene599")
    page.click("#gene-table td button")
    assert page.value("document.activeElement.id") == "fit-name"
    assert page.facts("#facts") == {"Status": "failed", "Reason": "a <b>bad</b> tree"}
    assert "failed" in page.text("#left-out")
    assert page.texts("#fit h3") == ["The gene"]
    page.back()
    assert (page.texts("#fit-name"), page.value("document.activeElement.textContent")) == (
        [],
        "gene599",
    )


@pytest.mark.parametrize(
    ("result", "rule", "said"),
    [
        ("codeml", "two-level", ["M2a", "Yang 2007", "likelihood-ratio tests", "Bogomolov 2014"]),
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


def test_a_site_of_a_study_shows_the_alignment_that_the_scan_used(read, tmp_path):
    manifest, report = tmp_path / "genes.tsv", tmp_path / "report.html"
    manifest.write_text(f"gene\tresult\na\t{EXAMPLES / 'codeml'}\n")
    study = scan(manifest, out=tmp_path / "out", reference="alder", offset=-19, jobs=1)
    study.report(report)
    page = read(report.read_text("utf-8"))
    page.filter("#study-table", "a T81")
    page.click("#study-table td button", "T81")
    assert page.text("#site-name") == "Site 100 (T81) of a, M2a"
    assert "Changes" in page.facts("#site-facts")
    assert len(page.texts("#site-drawing .name")) == 10

    # As after a later scan of other data that was cut short.
    with open_store(study.folder) as store:
        other = GeneView(names=("x",), sequences=("AAA",), code=1)
        store.put([record_of(evidence_of([0.5], gene="a"), view=other)])
    assert stored_view(study, "a") is None
    (study.folder / "store.sqlite").unlink()
    study.report(report)
    assert "did not keep" in report.read_text("utf-8")


def test_the_command_writes_a_report_into_a_new_output_folder(cli, read, tmp_path):
    result, out = EXAMPLES / "hyphy/gene.fasta.FEL.json", tmp_path / "out"
    (tmp_path / "genes.tsv").write_text(f"gene\tresult\na\t{result}\nb\tmissing.json\n")
    command = ("scan", tmp_path / "genes.tsv", "--out", out, "--jobs", 1, "--alpha", 0.2)
    run = cli(*command, "--report", out / "report.html")
    assert run.code == 0, run.err
    page = read((out / "report.html").read_text("utf-8"))
    assert page.column("#gene-table", "Gene") == ["a", "b"]
    assert len(page.column("#study-table", "Site")) == Scan.open(out).genes["n_selected"][0] > 0

    refused = cli(*command, "--report", tmp_path / "genes.tsv")
    assert (refused.code, "part of the input" in refused.err) == (2, True)
