"""The traps of HyPhy's format, set in the example files."""

import gzip
import json

import numpy as np
import pytest
from fdr_adapters.hyphy.reader import read_result

from fdr_plugin import select
from fdr_plugin.errors import InputError
from fdr_plugin.io.source import Source
from fdr_plugin.options import Options

SIMULATED_POSITIVE = {13, 14, 16, 18, 32, 33, 40, 63, 64, 79}


def read(path, **options):
    return read_result(Source.of(path), Options(**options))


def interleave(document, n_partitions):
    """Deal the sites out to partitions, keyed in text order as HyPhy does."""
    rows, posteriors = document["MLE"]["content"]["0"], document["posterior"]["0"]
    shares = {str(k): range(k, len(rows), n_partitions) for k in range(n_partitions)}
    shares = dict(sorted(shares.items()))
    document["MLE"]["content"] = {k: [rows[i] for i in share] for k, share in shares.items()}
    document["data partitions"] = {k: {"coverage": [list(share)]} for k, share in shares.items()}
    document["posterior"] = {
        k: {str(row): posteriors[str(i)] for row, i in enumerate(share)}
        for k, share in shares.items()
    }
    return document


def test_the_example_finds_the_simulated_sites(cli, fubar_path):
    [result] = cli("select", fubar_path, "--posterior", "reported", "--format", "json").json[
        "results"
    ]
    selected = {site["site"] for site in result["sites"] if site["selected"]}
    assert (result["gene"], result["model"]) == ("gene", "FUBAR")
    assert len(selected & SIMULATED_POSITIVE) >= 9


def test_fel_is_made_one_sided(fel, fel_path):
    rows = fel["MLE"]["content"]["0"]
    assert read(fel_path).values.tolist() == [
        p / 2 if beta > alpha else 1 - p / 2 for alpha, beta, _, _, p, *_ in rows
    ]


def test_the_viewers_extra_column(fel, fel_path, save):
    for row in fel["MLE"]["content"]["0"]:
        row.insert(2, row[1] / row[0] if row[0] else None)
    assert read(save(fel)).values.tolist() == read(fel_path).values.tolist()


def test_partitions_follow_their_coverage(fubar, fubar_path, save):
    whole, dealt = read(fubar_path), read(save(interleave(fubar, 12)))
    assert dealt.sites.tolist() == list(range(1, 81))
    assert dealt.values.tolist() == whole.values.tolist()
    grids = [evidence.reading.grid for evidence in (whole, dealt)]
    np.testing.assert_array_equal(grids[0].likelihoods, grids[1].likelihoods)


@pytest.mark.parametrize("token", ["inf", "-inf", "nan", "-nan", "1e9999", "NaN", "Infinity"])
def test_bare_tokens(fel, fel_path, save, token):
    fel["fits"]["AIC-c"] = fel["MLE"]["content"]["0"][0][5] = "TOKEN"
    fel["runtime"] = 'info: nan, "inf"'
    evidence = read(save(json.dumps(fel).replace('"TOKEN"', token)))
    assert evidence.values.tolist() == read(fel_path).values.tolist()
    assert evidence.program == 'HyPhy info: nan, "inf"'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_compressed_standard_input(cli, fel_path, encoding):
    data = gzip.compress(fel_path.read_text().encode(encoding))
    [piped] = cli("select", "-", "--format", "json", stdin=data).json["results"]
    [named] = cli("select", fel_path, "--format", "json").json["results"]
    assert piped["sites"] == named["sites"]


@pytest.mark.parametrize("column", [0, 1, 4])
def test_null_sites_still_count_as_tests(fel, save, column):
    fel["MLE"]["content"]["0"][4][:5] = [1, 9, 3, 6.6, 0.01]
    fel["MLE"]["content"]["0"][4][column] = None
    evidence = read(save(fel))
    assert (evidence.complete, evidence.n_tests, 5 in evidence.sites) == (False, 80, False)


def test_resampling_shows_in_the_simulated_statistics(fel, save):
    fel["MLE"]["LRT"] = {"0": {"12": [[0.1, 0.7]]}}
    assert any("resamples" in note for note in read(save(fel)).notes)


def test_a_run_of_nulls_is_refused(fubar, save):
    fubar["MLE"]["content"]["0"] = [[None] * 8] * 80
    with pytest.raises(InputError, match="null at every site"):
        read(save(fubar))


def test_slac_distrusts_zero_where_nothing_is_synonymous(save):
    rows = [[0, 0], [0.3, 0], [0.3, 1.000000000000001]]
    headers = [["P[S]", ""], ["P [dN/dS > 1]", ""]]
    slac = {"MLE": {"headers": headers, "content": {"0": {"by-site": {"RESOLVED": rows}}}}}
    evidence = read(save(slac))
    assert (evidence.values.tolist(), evidence.discrete) == ([1, 0, 1], True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda d: d["MLE"]["content"]["0"].pop(), "covers 80 codons but has 79 rows"),
        (lambda d: d["MLE"]["content"]["0"][3].pop(), "not laid out"),
        (lambda d: d["MLE"].pop("content"), "not laid out"),
        (lambda d: d["MLE"]["headers"].append(["x", ""]), "8 headers but 7 values"),
        (lambda d: d["MLE"]["content"]["0"][3].__setitem__(4, 7), "7 at site 4"),
        (lambda d: d["MLE"]["content"]["0"][3].__setitem__(4, False), "true or false"),
        (lambda d: d["data partitions"]["0"]["coverage"][0].__setitem__(3, 2.5), "its own codon"),
        (lambda d: d["data partitions"].update({"1": {}}), "different partitions"),
        (lambda d: d["data partitions"]["0"].update(coverage=[[0] * 80]), "its own codon"),
        (lambda d: d.pop("MLE"), "finished"),
    ],
)
def test_damage_is_named(fel, save, damage, cause):
    damage(fel)
    with pytest.raises(InputError, match=cause):
        read(save(fel))


def test_a_posterior_that_is_not_there(fel_path, fubar_path):
    for path, posterior in ((fubar_path, "beb"), (fubar_path, "neb"), (fel_path, "reported")):
        with pytest.raises(InputError, match=f"--posterior {posterior} is not available"):
            read(path, posterior=posterior)


def test_every_result_in_a_folder_is_read_or_named(fel, fubar, save, tmp_path):
    save(fel, "a.FEL.json")
    save(fubar, "a.FUBAR.json")
    save({"Evidence Ratios": {}}, "a.BUSTED.json")
    save({"name": "not HyPhy"}, "other.json")
    save("site,PP\n1,0.99\n", "sites.csv")
    assert [each.evidence.model for each in select(tmp_path)] == ["FEL", "FUBAR"]
    [chosen] = select(tmp_path, model="fel")
    notes = " ".join(chosen.notes)
    assert all(
        name in notes for name in ("a.FUBAR.json", "a.BUSTED.json", "sites.csv", "other.json")
    )


def test_resampled_p_values_keep_their_floor(fel, save):
    fel["simulated"] = 9
    positive, negative, *_ = fel["MLE"]["content"]["0"]
    positive[:5], negative[:5] = [0, 9, 3, 18.2, 0.1], [9, 0, 3, 18.2, 0.1]
    assert read(save(fel)).values[:2].tolist() == [0.1, 1]


def test_the_tested_branches_are_named(fel, save):
    assert "tested_branches" not in read(save(fel)).details
    fel["tested"] = {"0": {"Node1": "test", "t1": "background", "t2": "test"}}
    assert "HyPhy tested 2 of 3 branches (Node1, t2)" in read(save(fel)).notes[0]


def test_grid_likelihoods_give_the_table_back(fubar_path):
    evidence = read(fubar_path)
    grid = evidence.reading.grid
    joint = grid.likelihoods * np.array(evidence.reading.document.get("grid"))[:, 2]
    positive = joint[:, grid.beta > grid.alpha].sum(axis=1) / joint.sum(axis=1)
    np.testing.assert_allclose(positive, evidence.values, atol=1e-12)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda d: d.pop("posterior"), "no `posterior` block"),
        (lambda d: d["posterior"]["0"].pop("7"), "incomplete"),
        (lambda d: d["grid"].pop(), "differ in size"),
        (lambda d: d["grid"][0].__setitem__(2, 0), "no weight"),
        (lambda d: d["grid"][0].__setitem__(2, 9), "not probabilities"),
        (lambda d: d["posterior"]["0"].update({"12": d["posterior"]["0"]["0"]}), "at site 13"),
    ],
)
def test_an_unusable_grid_gives_its_reason(fubar, save, damage, reason):
    damage(fubar)
    with pytest.raises(InputError, match=reason):
        _ = read(save(fubar)).reading.grid


def test_the_alignment_is_found_beside_the_result(fel, fel_path, save):
    assert len(read(fel_path).reading.alignment.names) == 12
    moved = read(save(fel))
    assert moved.reading.alignment is None
    other = save(">a\nATGAAA\n>b\nATGAAG\n>c\nATGAAC\n", "gene.fasta")
    assert read(save(fel)).reading.alignment is None
    with pytest.raises(InputError, match="has 2 codons"):
        _ = moved.reading.given(Options(alignment=other)).alignment
