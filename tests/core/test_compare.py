"""Results on one gene, side by side."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from fdr_plugin import InputError, compare, fit, select
from fdr_plugin.phylo.alignment_files import load_alignment
from tests.peers import run_hyphy

HYPHY = Path(__file__).resolve().parents[2] / "examples" / "hyphy"
FEL, FUBAR = HYPHY / "gene.fasta.FEL.json", HYPHY / "gene.fasta.FUBAR.json.gz"
RUNS = Path(__file__).resolve().parents[1] / "codeml" / "runs"
CLEANED = RUNS / "cleaned"


def fitted(alignment, tree=HYPHY / "gene.nwk"):
    return fit(alignment, tree=tree, posterior="beb")


def fasta(names, sequences):
    return "".join(f">{name}\n{row}\n" for name, row in zip(names, sequences, strict=True))


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    fitted(HYPHY / "gene.fasta").write(path := tmp_path_factory.mktemp("fit") / "fit.json")
    return path


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """A fit of as many sequences and codons, of which the first ten are replaced."""
    gene = load_alignment(HYPHY / "gene.fasta")
    path = tmp_path_factory.mktemp("other") / "other.fasta"
    path.write_text(fasta(gene.names, [row[30:60] + row[30:] for row in gene.sequences]))
    return fitted(path)


def test_each_method_has_the_values_and_calls_of_select(cli, native):
    run = cli("compare", native, FEL, FUBAR, "--alpha", 0.2, "--reference", "t3", "--format", "tsv")
    rows = list(csv.DictReader(io.StringIO(run.out), delimiter="\t"))
    for label, value, path in [
        ("M2a_beb", "posterior", native),
        ("FEL", "p_value", FEL),
        ("FUBAR_robust", "posterior", FUBAR),
    ]:
        alone = select(path, alpha=0.2, reference="t3")[0].table()
        for name in (value, "q_value", "selected"):
            assert [json.loads(row[f"{label}_{name}"]) for row in rows] == alone[name]
        assert [row["amino_acid"] for row in rows] == alone["amino_acid"]
    assert "no FDR of its own" in run.err


def test_the_text_and_the_json_have_every_listed_site(cli, native):
    document = cli("compare", native, FUBAR, "--format", "json").json
    listed = {site for method in document["methods"] for site in method["selected_sites"]}
    text = cli("compare", native, FUBAR).out
    starred = [line.split()[0] for line in text.splitlines() if "*" in line.strip()[1:]]
    assert starred == [str(site) for site in sorted(listed)] != []
    assert "no FDR of its own" in text


def test_columns_that_codeml_removed_are_matched_through_the_alignment(tmp_path):
    bare = shutil.copytree(CLEANED, tmp_path / "bare", ignore=shutil.ignore_patterns("*.phy"))
    whole = fit(CLEANED, posterior="beb")
    (run,) = select(CLEANED, posterior="beb")
    expected = dict(zip(run.evidence.sites.tolist(), run.evidence.values.tolist(), strict=True))
    for given in (CLEANED, bare):
        table = compare([given, whole], posterior="beb").table()
        assert table["codeml_M2a_beb_posterior"] == [expected.get(s) for s in table["site"]]
        assert None in table["codeml_M2a_beb_posterior"]
        assert None not in table["fdr-plugin_M2a_beb_posterior"]


def test_results_on_different_alignments_are_refused(native, other, tmp_path):
    alone = shutil.copy(FEL, tmp_path)
    for inputs, cause in [
        ([native, other], "other sequences"),
        ([other, FEL], "other sequences"),
        ([other, alone], "base frequencies"),
        ([native, RUNS / "m8"], "other sequences"),
        ([RUNS / "two-data-sets"], "several genes"),
        ([alone, [0.5] * 7], "7 codons"),
    ]:
        with pytest.raises(InputError, match=cause):
            compare(inputs, **({"posterior": "beb"} if alone not in inputs else {}))


def test_names_order_and_a_final_stop_do_not_make_another_alignment(native, tmp_path):
    gene = load_alignment(HYPHY / "gene.fasta")
    path = tmp_path / "stops.fasta"
    path.write_text(fasta(gene.names[::-1], [row + "TAA" for row in gene.sequences[::-1]]))
    assert len(compare([fitted(path), native, FEL]).table()["site"]) == 81


def test_hyphy_on_gaps_and_ambiguous_bases_is_known_by_its_frequencies(hyphy, tmp_path):
    gene = load_alignment(HYPHY / "gene.fasta")
    rows = list(gene.sequences)
    rows[0], rows[1] = "-" * 60 + rows[0][60:], "NNN" * 9 + "ACR" + rows[1][30:]
    result, _ = run_hyphy(
        tmp_path, fasta(gene.names, rows), (HYPHY / "gene.nwk").read_text(), "SLAC"
    )
    own = fitted(tmp_path / "gene.fasta")
    (tmp_path / "gene.fasta").unlink()
    assert not compare([own, result]).remarks


def test_an_option_applies_to_the_inputs_that_can_take_it(native):
    methods = compare([native, FEL, FUBAR], posterior="neb", method="holm").methods
    assert {name: each.method.name for name, each in methods.items()} == {
        "M2a_neb": "dp",
        "FEL": "holm",
        "FUBAR_robust": "dp",
    }
    for option in ({"posterior": "beb"}, {"method": "dp"}, {"column": "x"}):
        with pytest.raises(InputError, match=f"--{next(iter(option))}"):
            compare([FEL, FEL], **option)


def test_robust_lists_under_two_site_models_are_said_to_be_one_method():
    notes = compare(fit(RUNS / "m8", model="M2a,M8")).notes
    assert any("are one method" in note for note in notes)


def test_the_figure_has_one_track_a_method(cli, native, tmp_path):
    titles = [axes.get_title(loc="left") for axes in compare([native, FEL, FEL]).plot().axes]
    assert [title.partition(":")[0] for title in titles] == [
        "M2a_beb",
        "HyPhy_FEL_1",
        "HyPhy_FEL_2",
    ]
    assert cli("compare", native, FEL, "--plot", tmp_path / "tracks.svg").code == 0
    assert "no FDR of its own" in (tmp_path / "tracks.svg").read_text()
    assert cli("compare", native, FEL, "--output", native).code == 2
