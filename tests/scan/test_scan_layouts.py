"""Studies as they lie on people's disks."""

import errno
import fcntl
import json
from pathlib import Path

import openpyxl
import pytest

from fdr_plugin import InputError, Options, scan, select
from fdr_plugin.output.report.study_methods import study_paragraph
from fdr_plugin.scanning.folders import tasks_in
from fdr_plugin.scanning.lock import locked

pytestmark = pytest.mark.usefixtures("in_process")

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = Path(__file__).parents[1] / "codeml" / "runs"
FUBAR, FEL = EXAMPLES / "hyphy/gene.fasta.FUBAR.json.gz", EXAMPLES / "hyphy/gene.fasta.FEL.json"
FASTA = ">a\nATGGCC\n>b\nATGGCT\n>c\nATGAAA\n>d\nATGAAG\n"
PHYLIP = "4 6\n" + FASTA.replace(">", "").replace("\nATG", "  ATG")
TREE, OTHER_TREE = "((a,b),c,d);", "((a,c),b,d);"


@pytest.fixture
def written(tmp_path):
    def write(texts):
        for name, text in texts.items():
            path = tmp_path / "study" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "study"

    return write


def planned(folder, *, fit=False):
    """Each gene's files or problem, and the notes."""
    tasks, notes = tasks_in(folder, Options(), folder / "out", fit=fit)
    genes = {task.gene: task.problem or [*map(task.shorten, task.paths)] for task in tasks}
    return genes, " ".join(notes)


def test_genes_are_found_by_content_and_the_rest_is_counted(written):
    genes = {
        "a": "a.fasta",
        "b": "b.txt",
        "c": "c.fa.best",
        "d": "d.fasta-gb",
        "e": "e.pal2nal",
        "f": "f/aligned.cds",
        "g.1": "g.1",
    }
    others = {
        "README.txt": "About this study",
        "config.json": "{}",
        "slurm-7.out": "",
        "logs/a.log": "done",
        "species.nex": f"#NEXUS\nbegin trees; tree t = {TREE} end;",
        "a.fasta.uniqueseq.phy": PHYLIP,
        "sites.csv": "site,PP\n1,0.9\n",
    }
    found, notes = planned(written(dict.fromkeys(genes.values(), FASTA) | others))
    assert found == {gene: [name] for gene, name in genes.items()}
    assert all(name.split("/")[0] in notes for name in others)


@pytest.mark.parametrize(
    "name",
    [
        "g.nwk",
        "g.fasta.treefile",
        "g.fasta.raxml.bestTree",
        "g.raxml.support",
        "RAxML_bestTree.g",
        "RAxML_bipartitions.g.fasta",
        "g.phy_phyml_tree.txt",
        "g_tree.txt",
        "g.rooted.nwk",
        "trees/g.tre",
        "g/run1.treefile",
    ],
)
def test_a_genes_own_tree_is_found(written, name):
    spare = dict.fromkeys(["g.fasta.bionj", "RAxML_parsimonyTree.g", "h.nwk"], OTHER_TREE)
    assert planned(written({"g.fasta": FASTA, name: TREE} | spare))[0] == {"g": ["g.fasta", name]}


def test_of_several_files_the_usable_and_best_counts(written):
    folder = written(
        {
            "g.fasta": FASTA,
            "g.phy": PHYLIP,
            "g.aln": ">a\nMEEL\n>b\nMQEL\n",
            "g.treefile": TREE,
            "g.contree": OTHER_TREE,
            "h.fasta": FASTA,
            "h.phy": PHYLIP.replace("GCC", "GCA"),
        }
    )
    found, notes = planned(folder)
    assert found["g"] == ["g.fasta", "g.treefile"]
    assert "several alignments" in found["h"]
    assert "2 (g.aln, g.phy)" in notes and "g.contree" in notes


def test_a_genes_own_tree_wins_over_the_species_tree(alignments, out):
    (alignments / "g1.nwk").unlink()
    result = scan(alignments, out=out, tree="((t1,t2),(t3,other),(t4,t5));", posterior="neb")
    assert ["pruned" in (notes or "") for notes in result.genes["notes"]] == [False, True, False]
    assert any("in place of --tree: 2" in note for note in result.notes)


def test_sequences_named_after_species_and_gene(alignments, out):
    for path in alignments.glob("*.fasta"):
        text = path.read_text().replace(">t5", ">odd one")
        lines = [line + f"|{path.stem}" if line[:2] == ">t" else line for line in text.split("\n")]
        path.write_text("\n".join(lines))
    names = alignments / "names.tsv"
    names.write_text("odd one\tt5\n")
    result = scan(alignments, out=out, names=names, reference="t2", posterior="neb")
    assert result.genes["status"] == ["ok"] * 3


def test_fitting_the_data_of_codeml_runs(study, written):
    study({"a": RUNS / "m8", "b/M8": RUNS / "m8", "b/M7": RUNS / "m7"})
    found, notes = planned(written({"a/4fold.nuc": PHYLIP, "a/2NG.dN": "4\n"}), fit=True)
    assert found == {"a": ["a/alignment.phy", "a/tree.nwk"], "b": ["b"]}
    assert "a/4fold.nuc" in notes


def test_results_are_found_by_content_and_logs_are_no_failures(study, written, out):
    study({"a.txt": RUNS / "m8/mlc", "b/M8/run1": RUNS / "m8", "b/M8/run2": RUNS / "m8"})
    study({"b/M7/run1": RUNS / "m7"})
    others = {"slurm-1.out": "started", "config.json": "{}", "logs/b.log": "ok"}
    result = scan(written(others), out=out, posterior="beb")
    assert (result.genes["gene"], result.failures) == (["a", "b"], {})
    assert result.genes["null_model"] == [None, "M7"]
    assert all(name.split("/")[0] in " ".join(result.notes) for name in others)
    with pytest.raises(InputError, match="--null M8a"):
        scan(written({}), out=out, posterior="beb", null="M8a")


@pytest.mark.parametrize("layout", ["{0}.{1}.json", "{0}/{0}.fasta.{1}.json", "{0}_{1}.json"])
def test_model_chooses_among_a_genes_hyphy_results(study, written, out, layout):
    busted = json.dumps({"Evidence Ratios": {}})
    for gene in "ab":
        study({layout.format(gene, "FEL"): FEL, layout.format(gene, "FUBAR"): FUBAR})
        folder = written({layout.format(gene, "BUSTED"): busted})
    result = scan(folder, out=out, model="FEL")
    assert (result.genes["gene"], result.genes["model"]) == (["a", "b"], ["FEL", "FEL"])


def test_one_odd_file_is_asked_about(study, out):
    folder = study({"a.FEL.json": FEL, "b.FEL.json": FEL, "c.FUBAR.json.gz": FUBAR})
    with pytest.raises(InputError, match=r"c \(FUBAR\). Give --model FEL"):
        scan(folder, out=out)
    assert scan(folder, out=out, rule="per-gene").n_reused == 3
    assert scan(folder, out=out, model="FEL").rule == "pooled"


@pytest.mark.parametrize("given", ["sites.csv", ""])
def test_the_genes_of_one_table_are_a_study(written, out, given):
    rows = "heron,1,0.001\nheron,2,0.6\notter,1,0.7\notter,2,0.03\n"
    folder = written({"sites.csv": "Host,Site,MEME p\n" + rows, "README.md": "site,depth\n1,20\n"})
    result = scan(folder / given, out=out, gene_column="Host")
    assert result.genes["gene"] == ["heron", "otter"]
    assert result.sites("otter")["q_value"] == pytest.approx([0.7, 0.06])


def test_a_manifest_loses_no_row_or_column_in_silence(study, written, out):
    study({f"{name}.json": FEL for name in "abc"})
    text = "gene,result,host\n#1 clone,a.json,x\n# left out,b.json,x\nc,c.json,y\n"
    manifest = written({"list.csv": text}) / "list.csv"
    result = scan(manifest, out=out)
    assert result.genes["gene"] == ["#1 clone", "c"]
    assert "'host'" in result.notes[0] and "comments: 3" in result.notes[1]
    assert scan(manifest, out=out, gene_column="Host").genes["gene"] == ["x", "y"]


def test_a_manifests_trees_are_used_or_asked_about(written, out):
    folder = written({"g.fasta": FASTA, "t.nwk": "((a,b),c,(d,e));"})
    (folder / "list.csv").write_text("alignment,gene_tree\ng.fasta,t.nwk\n")
    result = scan(folder / "list.csv", out=out, tree=TREE, posterior="neb")
    assert "pruned" in result.genes["notes"][0]
    (folder / "list.csv").write_text("alignment,topology\ng.fasta,t.nwk\n")
    with pytest.raises(InputError, match="'topology' is an unknown column that holds trees"):
        scan(folder / "list.csv", out=out, tree=TREE)


def test_a_manifest_in_a_workbook(study, out):
    folder, book = study({"a.json": FEL, "b.json": FEL}), openpyxl.Workbook()
    rows = [["My study"], [], [None, "Gene", "Result"], [None, 7, "a.json"]]
    for row in [*rows, [None, "x, y", "b.json", "redone"]]:
        book.active.append(row)
    book.save(folder / "list.xlsx")
    assert scan(folder / "list.xlsx", out=out).genes["gene"] == ["7", "x, y"]


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks(study, out, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "no locks")

    monkeypatch.setattr(fcntl, "flock", refuse)
    folder = study({"a.json": FEL})
    assert [scan(folder, out=out).n_reused for _ in range(2)] == [0, 1]
    with locked(out), pytest.raises(InputError, match="another scan"):
        scan(folder, out=out)


def test_the_methods_say_how_the_runs_were_set_up(study, out):
    folder = study({"a": RUNS / "branch-site", "b": RUNS / "m3-mitochondrial"})
    foreground = select(folder / "a", posterior="beb")[0].evidence.details["foreground"]
    paragraph = study_paragraph(scan(folder, out=out, posterior="neb"))
    assert f"The foreground was {foreground} in 1 of the genes." in paragraph
    assert "NCBI genetic code 2 in 1 of the genes" in paragraph
    assert "Genes were chosen" in study_paragraph(scan(study({"x/a.json": FEL}) / "x", out=out))
