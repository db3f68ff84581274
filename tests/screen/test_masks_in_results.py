"""Masks from the command line to the files that it writes."""

import json

import numpy as np
import pytest

import fdr_plugin
from fdr_plugin import InputError, Mask
from fdr_plugin.output.report.methods import methods_paragraph
from fdr_plugin.output.report.study_methods import study_paragraph
from fdr_plugin.phylo.alignment_files import load_alignment
from tests import peers
from tests.verification import dna
from tests.verification.damaged_dna import SENSE, STOPS, Case, triplets

MASKS = (Mask("t2", 41, 55, "frame-breaking gap"), Mask("t5", 100, 100, "stop codon"))


def small_case(**settings):
    return Case.of(dna.simulate("tests", **{"taxa": 8, "codons": 150, "length": 1.5} | settings))


def fitted(case, folder, **options):
    alignment, tree = case.write(folder)
    return fdr_plugin.fit(alignment, tree=tree, **options)


@pytest.fixture(scope="module")
def case():
    case = small_case()
    case.put(1, 40, triplets(f"-{case.bases(1)[120:162]}--"))
    case.codons[np.isin(case.codons, STOPS)] = "CAA"
    case.put(4, 99, ["TAG"])
    case.codons[:, -1] = "TAA"
    return case


@pytest.fixture(scope="module")
def results(case, tmp_path_factory):
    return fitted(case, tmp_path_factory.mktemp("masks"))


def test_masks_are_stored_counted_and_named(results):
    assert results[0].evidence.masked == MASKS
    (stored,) = json.loads(results.render("json"))["results"]
    assert stored["masked"][1] == {
        "sequence": "t5",
        "first": 100,
        "last": 100,
        "reason": "stop codon",
    }
    assert "16 codons in 2 stretches: t2 41-55" in results.render("text")
    assert "masked 16 codons in 2 stretches" in methods_paragraph(results[0])


def test_each_posterior_of_a_saved_result_keeps_its_own_masks(results, tmp_path):
    results.write(saved := tmp_path / "saved.json")
    assert fdr_plugin.select(saved)[0].evidence.masked == MASKS
    under_beb = fdr_plugin.select(saved, posterior="beb")
    assert under_beb[0].evidence.masked == MASKS[1:]
    under_beb.write(again := tmp_path / "again.json")
    assert fdr_plugin.select(again, posterior="robust")[0].evidence.masked == MASKS
    with pytest.raises(InputError, match="saved without this --mask"):
        fdr_plugin.select(saved, mask="none")


def test_without_masking_a_stop_is_an_error_and_damage_stays(case, tmp_path):
    with pytest.raises(InputError, match="stop codon TAG at codon 100"):
        fitted(case, tmp_path, mask="none")
    damaged = small_case()
    damaged.put(1, 40, SENSE[::3])
    (masked,), (unmasked,) = fitted(damaged, tmp_path), fitted(damaged, tmp_path, mask="none")
    assert [mask.sequence for mask in masked.evidence.masked] == ["t2"]
    assert unmasked.evidence.masked == ()
    assert "not screened" in methods_paragraph(unmasked)
    assert masked.evidence.lnL == unmasked.evidence.lnL


def test_the_cleaned_alignment_differs_only_where_masked(case, results, tmp_path):
    for _ in range(2):
        results.write_cleaned(tmp_path / "cleaned.fasta")
    expected = np.where(case.damaged | (case.codons == "TAA"), "NNN", case.codons)
    written = load_alignment(tmp_path / "cleaned.fasta")
    assert list(written.names) == case.names
    assert list(map(triplets, written.sequences)) == expected.tolist()


def test_the_cleaned_alignment_replaces_nothing_else(case, tmp_path, cli):
    alignment, tree = case.write(tmp_path)
    (other := tmp_path / "other.fasta").write_text(">x\nATG\n>y\nATG\n")
    (link := tmp_path / "link.fasta").symlink_to(alignment)
    (paralogue := tmp_path / "same-names.fasta").write_text(alignment.read_text().replace("G", "C"))
    for path in (alignment, tree, link, other, paralogue):
        before = path.read_text()
        assert cli("fit", alignment, "--tree", tree, "--cleaned", path).code == 2
        assert path.read_text() == before
    assert cli("fit", alignment, "--tree", tree, "--cleaned", tmp_path / "new").code == 0
    assert "NNN" in (tmp_path / "new").read_text()


@pytest.mark.parametrize("program", ["codeml", "hyphy"])
def test_other_programs_take_the_cleaned_alignment(program, tmp_path, request):
    request.getfixturevalue(program)
    case = small_case(taxa=6, codons=60, length=0.5)
    case.put(0, 0, SENSE[:60])
    case.put(3, 9, ["TGA"])
    case.codons[:, -1] = "TAA"
    fitted(case, tmp_path).write_cleaned(tmp_path / "cleaned.fasta")
    text = (tmp_path / "cleaned.fasta").read_text()
    assert "NNN" * 60 in text
    if program == "codeml":
        run = peers.run_codeml(tmp_path / "run", text, f"6 1\n{case.newick}\n", "M2a", NSsites=0)
        assert len(run.lnLs) == 1
    else:
        result, _ = peers.run_hyphy(tmp_path, text, case.newick, "SLAC")
        assert json.loads(result.read_text())["input"]["number of sites"] == 60


@pytest.mark.parametrize("posterior", ["robust", "beb", "neb"])
def test_partly_read_final_stops_hold_no_evidence(posterior, tmp_path):
    case = small_case(codons=60)
    case.codons[:, -1] = "TAA"
    (whole,) = fitted(case, tmp_path, posterior=posterior)
    case.codons[:, -1] = ["TAN", "NAA", "TGN", "NGA"] * 2
    (partly,) = fitted(case, tmp_path, posterior=posterior)
    assert partly.evidence.values[-1] == 0
    assert partly.evidence.values[:-1] == pytest.approx(whole.evidence.values[:-1], abs=1e-3)


def test_a_nearly_empty_column_carries_no_call(tmp_path):
    case = small_case(selection=True, selected_omega=10, length=3)
    case.codons[:, 70] = ["AAA", "---", "---", "TGG", "---", "---", "CCT", "---"]
    (result,) = fitted(case, tmp_path)
    assert result.selected.any()
    assert result.evidence.values[70] == 0


def test_a_scan_keeps_and_counts_masks(case, tmp_path):
    (genes := tmp_path / "genes").mkdir()
    case.write(genes)
    for _ in range(2):
        scan = fdr_plugin.scan(genes, out=tmp_path / "out")
        assert scan.masked == {"gene": list(MASKS)}
    assert scan.n_reused == 1
    assert "Masked: 16 codons in 2 stretches" in scan.summary()
    assert "masked 16 codons" in study_paragraph(scan)
    with pytest.raises(InputError, match="stop codon"):
        fdr_plugin.scan(genes, out=tmp_path / "out", mask="none")


@pytest.mark.parametrize("name", ["hiv", "lysin"])
def test_hypervariable_genes_are_left_alone(name, paml_examples):
    alignment, tree = (paml_examples / path for path in peers.REAL_GENES[name])
    assert fdr_plugin.fit(alignment, tree=tree)[0].evidence.masked == ()
