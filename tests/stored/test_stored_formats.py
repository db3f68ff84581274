"""What each release wrote still opens whole. Expected values come from the files themselves."""

import csv
import json
import shutil
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest

from fdr_plugin import Scan, scan, select
from fdr_plugin.output.report.methods import methods_paragraph
from fdr_plugin.scanning.store import Gene, open_store
from tests.stored.schema import PATH, schema_text

HERE = Path(__file__).resolve().parent
SCHEMA = json.loads(files("fdr_plugin.output").joinpath("result.schema.json").read_text())
# A later release may word the method's notes otherwise.
WORDING = ("notes",)


@pytest.fixture(params=sorted(HERE.glob("[0-9]*")), ids=lambda folder: folder.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def assert_holds(found, stored):
    """Everything stored is there. Later releases may add fields."""
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_holds(found[name], value)
    elif isinstance(stored, list):
        for each, value in zip(found, stored, strict=True):
            assert_holds(each, value)
    else:
        assert found == (pytest.approx(stored, rel=1e-9) if isinstance(stored, float) else stored)


def rows_of(path):
    with path.open(newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def as_cell(value):
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def assert_same_table(columns, rows):
    for name, values in columns.items():
        for value, row in zip(values, rows, strict=True):
            is_float = isinstance(value, float)
            assert (value == float(row[name])) if is_float else (as_cell(value) == row[name])


@pytest.mark.parametrize("name", ["fit.json", "select.json"])
def test_a_saved_result_comes_back_whole(release, name):
    document = json.loads((release / name).read_text())
    jsonschema.validate(document, SCHEMA)
    (stored,) = document["results"]
    again = select(release / name)
    assert again[0].selected.any()
    (found,) = json.loads(again.render("json"))["results"]
    assert_holds(found, {field: stored[field] for field in stored if field not in WORDING})


def test_the_schema_is_that_of_the_declared_record():
    assert json.loads(PATH.read_text()) == json.loads(schema_text())


def test_a_saved_fit_gives_its_model_and_data(release):
    (stored,) = json.loads((release / "fit.json").read_text())["results"]
    # The bootstrap rebuilds the model, which is refused unless it reproduces the stored lnL.
    (result,) = select(release / "fit.json", posterior="beb", method="bootstrap", replicates=2)
    assert result.evidence.values.tolist() == [site["posterior_beb"] for site in stored["sites"]]
    (result,) = select(release / "fit.json", reference="t1", offset=-1)
    assert result.table()["residue"] == [site["residue"] - 6 for site in stored["sites"]]


def test_a_saved_selection_keeps_its_family(release):
    assert "alignment columns 1-20" in methods_paragraph(select(release / "select.json")[0])


def test_a_scan_opens_whole(release):
    study = Scan.open(release / "scan")
    genes, sites = rows_of(study.folder / "genes.tsv"), rows_of(study.folder / "sites.tsv")
    assert (study.rule, study.alpha, list(study.failures)) == ("shared-prior", 0.4, ["broken"])
    assert list(study.genes) == list(genes[0])
    assert_same_table(study.genes, genes)
    for gene in ("neutral", "selected"):
        assert ["gene", "model", *study.sites(gene)] == list(sites[0])
        assert_same_table(study.sites(gene), [row for row in sites if row["gene"] == gene])
    study.report(release / "report.html")
    assert f"used fdr-plugin {study.provenance['version']}." in (release / "report.html").read_text(
        "utf-8"
    )


def test_a_scans_store_gives_each_gene(release):
    sites = Scan.open(release / "scan").sites("selected")
    with open_store(release / "scan") as store:
        gene = Gene.of("selected", store.get("selected", "facts"))
        evidence, _ = gene.with_sites(store.get("selected", "arrays"))
        positive = gene.positive(store.get("selected", "positive"))
        columns = json.loads(store.get("selected", "columns"))
    assert evidence.values.tolist() == sites["per_gene_posterior"]
    assert evidence.sites.tolist() == sites["site"]
    assert columns == {name: sites[name] for name in gene.column_names}
    assert positive.shape == (len(gene.support), len(sites["site"]))


def test_a_scan_can_run_again_in_its_folder(release):
    (release / "genes.csv").write_text("gene,result\nselected,fit.json\n")
    again = scan(release / "genes.csv", out=release / "scan", jobs=1)
    assert (again.genes["status"], again.n_reused) == (["ok"], 0)
    assert again.rule == "shared-prior"
