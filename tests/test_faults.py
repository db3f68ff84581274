"""Each row of the README of ../shared/faults, run where it lies."""

import pytest

from fdr_plugin import Scan


@pytest.fixture
def run(faults, cli, monkeypatch, tmp_path):
    def in_folder(folder, command):
        monkeypatch.chdir(faults / folder)
        words = command.split()
        is_scan = words[0] == "scan"
        return cli(*words, *(["--out", tmp_path, "--jobs", 1] if is_scan else ["--format", "json"]))

    return in_folder


@pytest.fixture
def scanned(run, tmp_path):
    def finished(folder, command):
        done = run(folder, command)
        assert done.code == 0, done.err
        return Scan.open(tmp_path)

    return finished


def listed(result):
    return [site["source_site"] for site in result["sites"] if site["selected"]]


BEB_SITES = [5, 19, 24, 28, 30, 51, 66, 67, 69, 90]
LISTS = [
    ("codeml-rates-null", "select run", []),
    ("frameshift", "fit bsfs2.fasta --tree bsfs2.nwk --model bsA --foreground t1", []),
    ("frameshift", "fit bsclean2.fasta --tree bsfs2.nwk --model bsA --foreground t1", []),
    ("wrong-tree", "fit star1.fasta --tree star1.nwk", []),
    ("wrong-tree", "fit wrong1.fasta --tree wrong1.nwk", []),
    ("numbered-tree", "fit original.fasta --tree tree.nwk", []),
    ("fel-direction-ignored", "select fel-relabelled.csv", []),
    ("fel-direction-ignored", "select fel-words.csv", []),
    (
        "codeml-ends-after-beb-grid",
        "select run --posterior beb",
        [8, 27, 67, 74, 82, 86, 100, 113, 116, 123, 129, 149],
    ),
    ("hyphy2-table-without-site-column", "select fel.csv", [3]),
    ("tree-as-fasta-record", "fit gene.fasta --posterior beb", BEB_SITES),
    ("hard-wrapped-newick", "fit gene.fasta --tree tree.nwk --posterior beb", BEB_SITES),
]


@pytest.mark.parametrize(("folder", "command", "sites"), LISTS)
def test_the_list(run, folder, command, sites):
    assert [*map(listed, run(folder, command).json["results"])] == [sites]


@pytest.mark.parametrize(
    ("folder", "command", "sites"),
    [
        ("hyphy-screen-table", "select fel.log --tests 100", [12, 57]),
        ("xlsx-note-beside-table", "select sites.xlsx", [4, 9]),
    ],
)
def test_a_lower_bound(run, folder, command, sites):
    [result] = run(folder, command).json["results"]
    assert (listed(result), result["exactness"]) == (sites, "lower bound")


@pytest.mark.parametrize(
    ("folder", "command"),
    [
        ("scan-lists-null-genes", "scan genes --tree tree.nwk"),
        ("base-mutation-null-genes", "scan genes"),
        ("coarse-fubar-grid", "scan genes"),
    ],
)
def test_null_genes_are_not_selected(scanned, folder, command):
    genes = scanned(folder, command).genes
    assert not any(genes["selected"])
    assert not any(genes["n_selected"])


def test_a_frameshift_is_named(run):
    command = "fit bsfs2.fasta --tree bsfs2.nwk --model bsA --foreground t1"
    [result] = run("frameshift", command).json["results"]
    assert "t1" in [mask["sequence"] for mask in result["masked"]]


def test_tips_matched_by_position(run):
    [result] = run("numbered-tree", "fit sorted.fasta --tree tree.nwk").json["results"]
    assert listed(result) == []
    assert "position" in " ".join(result["notes"])


def test_a_final_stop_is_never_selected(run):
    [result] = run("ambiguous-final-stops-selected", "fit gene.fasta --tree tree.nwk").json[
        "results"
    ]
    assert 101 not in listed(result)


def test_an_unknown_direction_is_asked_for(run):
    done = run("fel-direction-ignored", "select WNV.FEL.csv")
    assert (done.code, "--one-sided" in done.err) == (2, True)


def test_resampled_fel(run):
    [result] = run("resampled-fel", "select gene.FEL.json").json["results"]
    assert [site["p_value"] for site in result["sites"]] == [1, 1, 0.1, 0.1, 1, 0.1, 1, 0.2]
    assert "6 of 18 branches (Node1, Node16" in " ".join(result["notes"])


@pytest.mark.parametrize(
    ("given", "genes"),
    [
        ("genes", ["fifth", "fourth", "neutral", "selected", "seventh", "sixth", "third"]),
        ("manifest.csv", ["#1 clone", "b"]),
    ],
)
def test_no_gene_is_dropped(scanned, given, genes):
    scan = scanned("scan-drops-genes", f"scan {given}")
    assert (scan.genes["gene"], scan.failures) == (genes, {})


@pytest.mark.parametrize(("given", "note"), [("genes", "own"), ("manifest.csv", "'gene_tree'")])
def test_a_genes_own_tree(run, scanned, given, note):
    folder = "scan-ignores-own-tree"
    [own] = run(folder, "fit genes/selected.fasta --tree genes/selected.nwk").json["results"]
    scan = scanned(folder, f"scan {given} --tree species.nwk")
    assert scan.genes["lnL"] == [pytest.approx(own["lnL"])]
    assert note in " ".join(scan.notes)


def test_runs_two_folders_down(run):
    [result] = run("codeml-runs-two-folders-down", "select gene").json["results"]
    test = result["lrt"]
    assert (result["model"], test["null_model"], test["p_value"]) == ("bsA", "bsA-null", 1)
    assert listed(result) == []


def test_a_table_grouped_by_another_column(run):
    folder = "table-grouped-by-other-column"
    results = run(folder, "select sites.csv --gene-column Host").json["results"]
    assert {result["gene"]: listed(result) for result in results} == {"heron": [2], "otter": [4]}
    assert "--gene-column Host" in run(folder, "select sites.csv").err
