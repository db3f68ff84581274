"""A saved fit gives what a fresh one would, whatever it was saved with."""

import re

import pytest

import fdr_plugin
from fdr_plugin.output.report.methods import methods_paragraph


@pytest.fixture
def fit(tmp_path):
    gene = fdr_plugin.simulate("w10", taxa=5, codons=40, tree_length=5, seed=2)
    path = tmp_path / "gene.aln.fasta"
    path.write_text(re.sub(r">(\S+)", r">\1 strain of \1", gene.fasta))
    # As text, and longer than any file name.
    tree = gene.newick.replace(";", f"[{'x' * 300}];")
    return lambda **options: fdr_plugin.fit(path, tree=tree, **options)


@pytest.mark.parametrize(
    ("first", "then"), [("beb", "robust"), ("robust", "beb"), ("robust", "neb")]
)
def test_another_posterior_keeps_the_family_and_the_residues(fit, tmp_path, first, then):
    common = {"sites": "5-15,30", "reference": "t1 strain of t1", "alpha": 0.7}
    saved = tmp_path / "saved.json"
    saved.touch()
    fit(posterior=first, **common).write(saved)
    (again,) = fdr_plugin.select(saved, posterior=then, alpha=0.7)
    (fresh,) = fit(posterior=then, **common)
    table = again.table()
    assert table["site"] == [*range(5, 16), 30]
    for name, column in fresh.table().items():
        assert table[name] == pytest.approx(column), name
    assert (again.evidence.gene, again.evidence.assumes) == ("gene", fresh.evidence.assumes)
    assert methods_paragraph(again) == methods_paragraph(fresh)


def test_the_bootstrap_keeps_a_saved_family(fit, tmp_path):
    options = {
        "posterior": "beb",
        "method": "bootstrap",
        "replicates": 5,
        "bootstrap_rule": "paper",
    }
    fit(posterior="beb", sites="5-30").write(saved := tmp_path / "saved.json")
    (again,) = fdr_plugin.select(saved, **options)
    (fresh,) = fit(sites="5-30", **options)
    assert again.decision.details["thresholds"] == pytest.approx(
        fresh.decision.details["thresholds"]
    )
    (narrower,) = fdr_plugin.select(saved, sites="1-10")
    assert "columns 5-30 and then to 1-10" in methods_paragraph(narrower)


def test_options_that_cannot_change_a_saved_fit_are_named(fit, tmp_path):
    fit(posterior="beb").write(saved := tmp_path / "saved.json")
    assert not fdr_plugin.select(saved)[0].notes
    (result,) = fdr_plugin.select(saved, code=2)
    assert [note.split()[0] for note in result.notes] == ["--code"]
    with pytest.raises(fdr_plugin.InputError, match="--foreground does not apply"):
        fdr_plugin.select(saved, foreground="t1")
