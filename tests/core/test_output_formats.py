import csv
import inspect
import io
import json
import re
from importlib.resources import files

import jsonschema
import numpy as np
import pandas as pd
import pytest
from core_cases import evidence, full_evidence

from fdr_plugin import InputError, select

SCHEMA = json.loads(files("fdr_plugin.output").joinpath("result.schema.json").read_text())


def saved(tmp_path, *given, name="saved.json", **options):
    select(list(given), **options).write(tmp_path / name)
    return tmp_path / name


def test_json_is_strict_and_follows_the_schema():
    odd = full_evidence(columns={"omega": np.array([np.nan, np.inf, 1, 2]), "selected": [1] * 4})
    given = [odd, evidence([0.001, 0.5], kind="pvalue", sites=None), evidence([], complete=False)]
    document = json.loads(select(given).render("json"), parse_constant=pytest.fail)
    jsonschema.validate(document, SCHEMA)
    first, second, _ = document["results"]
    assert set(first) == set(SCHEMA["$defs"]["Result"]["properties"])
    assert [site["omega"] for site in first["sites"]] == [None, None, 1, 2]
    assert [site["selected"] for site in first["sites"]] == [True, True, False, False]
    assert [site["site"] for site in second["sites"]] == [None, None]


@pytest.mark.parametrize(
    ("gene", "cell"), [("=1+1", "'=1+1"), (" @x", "' @x"), ('a\t"b"\nc', 'a\t"b"\nc')]
)
def test_tsv_keeps_names_as_text(gene, cell):
    text = select(evidence([0.99], gene=gene, columns={"shift": [-1.5]})).render("tsv")
    (row,) = csv.DictReader(io.StringIO(text), delimiter="\t")
    assert (row["gene"], row["shift"], row["selected"]) == (cell, "-1.5", "true")


def test_tsv_and_data_frame_agree():
    results = select([full_evidence(), evidence([0.01], kind="pvalue", model="FEL")])
    read = pd.read_csv(io.StringIO(results.render("tsv")), sep="\t")
    pd.testing.assert_frame_equal(read, results.to_pandas(), check_dtype=False)
    assert " ".join(read).startswith("gene model site source_site posterior q_value selected")


def test_text_sets_the_counts_side_by_side():
    text = select(full_evidence()).render()
    assert re.search(r"0\.95 rule +3 on BEB, 1 on robust", text)
    assert re.search(r"Direct rule +3 on BEB, 2 on robust \(this list\)", text)
    assert re.search(r"Rates +vary among sites", text)
    assert re.search(r"Assumes +three classes", text)


def test_text_fits_one_screen_and_marks_foreign_numbers():
    text = select(evidence([0.99] * 900, sites=None, gene="a\x1b[2J")).render()
    assert len(text.splitlines()) <= 24
    assert "alignment columns unknown" in text
    assert "\x1b" not in text
    assert len(select([full_evidence()] * 10).render().splitlines()) <= 24


def test_notebook_table_escapes_names():
    html = select(full_evidence(gene="<script>"))[0]._repr_html_()
    assert "<script>" not in html
    assert "<td>0.9300</td>" in html


def test_api_takes_series_and_earlier_results_with_keywords_only():
    results = select(pd.Series([0.99, 0.8]))
    assert select(results, alpha=0.2)[0].selected_sites == [1, 2]
    assert inspect.signature(select).parameters["alpha"].kind is inspect.Parameter.KEYWORD_ONLY
    with pytest.raises(TypeError):
        select([0.99], 0.1)


@pytest.mark.parametrize(
    "original",
    [
        full_evidence(),
        full_evidence(posterior_type="neb", lrt=None, sites=None),
        evidence([], complete=False, n_tests=9, unlisted_at_most=0.5),
        evidence([1e-30, 0.03], kind="pvalue", complete=False, n_tests=9, discrete=True),
    ],
)
def test_saved_result_restores_the_evidence(cli, tmp_path, original):
    again = cli("select", saved(tmp_path, original), "--alpha", 0.2, "--format", "json").json
    assert again["results"] == json.loads(select(original, alpha=0.2).render("json"))["results"]


def test_saved_result_switches_posterior(tmp_path):
    path = saved(tmp_path, full_evidence())
    (result,) = select(path, posterior="beb")
    assert result.selected_sites == [2, 3, 5]
    assert result.table()["posterior_robust"] == [0.99, 0.93, 0.6, 0.1]
    assert select(result, posterior="robust")[0].selected_sites == [2, 3]
    with pytest.raises(InputError, match="no neb posterior, only beb, robust"):
        select(path, posterior="neb")


def test_saved_result_survives_reformatting_but_not_filtering(tmp_path):
    path = saved(tmp_path, full_evidence())
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document, sort_keys=True), encoding="utf-16")
    assert select(path)[0].selected_sites == [2, 3]
    del document["results"][0]["sites"][2:]
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="2 of its 4 sites"):
        select(path)


def test_cut_off_saved_result_is_refused(cli, tmp_path):
    whole = saved(tmp_path, full_evidence()).read_text()
    for end in range(0, len(whole) - 2, 41):
        assert cli("select", "-", stdin=whole[:end]).code == 2


def test_results_come_in_input_order_across_adapters(tmp_path):
    first = saved(tmp_path, full_evidence(gene="a"), name="1.json")
    last = saved(tmp_path, full_evidence(gene="c"), full_evidence(gene="d"), name="2.json")
    results = select([first, full_evidence(gene="b"), last], model="m2A")
    assert [each.evidence.gene for each in results] == ["a", "b", "c", "d"]


def test_mean_omega_does_not_outlive_its_posterior():
    columns = {"mean_omega": [9.0, 1.0], "posterior_beb": [0.5, 0.4]}
    given = evidence([0.99, 0.1], posterior_type="robust", model="M8", columns=columns)
    (result,) = select(given, posterior="beb")
    assert result.table()["mean_omega"] == [None, None]
    assert "M8 is right, with the same synonymous rate" in result.evidence.assumes
