"""Other people's HyPhy results, and the right answers for them and for the published tables."""

import json
import random

import pytest

from fdr_plugin.io.source import Source


def entries(real):
    expected = json.loads((real / "expected.json").read_text())
    return [entry for entry in expected if entry["input"].startswith(("hyphy/", "tables/"))]


@pytest.mark.parametrize("alpha", ["0.05", "0.2"])
def test_expected_results(cli, real, alpha):
    answered = [entry for entry in entries(real) if "results" in entry]
    assert answered
    for entry in answered:
        args = (real / entry["input"], *entry["args"], "--alpha", alpha, "--format", "json")
        [result], [right] = cli("select", *args).json["results"], entry["results"]
        sites = {site["source_site"]: site for site in result["sites"]}
        assert len(sites) == right["n_sites"], entry["input"]
        selected = [number for number, site in sites.items() if site["selected"]]
        assert selected == right["selected"][alpha], entry["input"]
        for number, value in right["strongest"].items():
            site = sites[int(number)]
            found = site["p_value"] if site.get("posterior") is None else site["posterior"]
            assert found == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("absrel-2.5.52", "aBSREL"),
        ("busted-2.5.59-null-info", "BUSTED"),
        ("contrast-fel-2.5.93", "Contrast-FEL"),
        ("contrast-fel-named-fel", "Contrast-FEL"),
        ("fade-2.3", "FADE"),
        ("relax-2.5.73", "RELAX"),
    ],
)
def test_other_analyses_are_named(cli, real, folder, name):
    run = cli("select", real / "hyphy" / folder)
    assert run.code == 2
    assert f": {name} " in run.err
    assert "no per-site test of positive selection" in run.err


def test_invalid_json(cli, real):
    run = cli("select", real / "hyphy" / "slac-invalid-json")
    assert (run.code, "not valid JSON" in run.err) == (2, True)


def test_a_file_cut_short_is_refused(cli, real):
    rng = random.Random(1)
    paths = sorted((real / "hyphy").glob("*/*.json*"))
    assert paths
    for path in paths:
        for content in (path.read_bytes().rstrip(), Source.of(path).data.rstrip()):
            end = len(content)
            for cut in (rng.randrange(100), rng.randrange(min(end, 20_000)), rng.randrange(end)):
                run = cli("select", "-", stdin=content[:cut])
                assert (run.code, run.out) == (2, ""), (path.name, cut)
