"""Every independently computed answer for the real files, through the command line."""

import json
import re
from pathlib import Path

import pytest

EXPECTED = Path(__file__).resolve().parents[2] / "shared" / "real" / "expected.json"
# Without the file, one placeholder lets the `real` fixture skip.
ENTRIES = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else [{"input": "missing"}]

# For each cause, the words of which our message must hold one.
CAUSES = {
    "a pairwise run has no site classes": "pairwise",
    "M0 has no site classes": "M0",
    "a null model has no positive class": "null",
    "the run did not finish": "finish",
    "BEB rows hold nan (PAML 4.9b-f)": r"\bnan\b",
    "no per-site test of positive selection": "aBSREL|BUSTED|RELAX",
    "not valid JSON": "not valid JSON",
    "four posterior columns: which one is meant is ambiguous": "--column",
}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["input"])
def test_expected_answer(cli, real, entry):
    path = real / entry["input"]
    command = ("select", path, *entry["args"], "--format", "json")
    if "refused" in entry:
        run = cli(*command)
        assert (run.code, run.out) == (2, "")
        assert str(path) in run.err
        assert re.search(
            CAUSES[entry["refused"]], re.sub(rf"{re.escape(str(real))}\S*", "", run.err)
        )
        return
    models = {wanted.get("model") for wanted in entry["results"]}
    for alpha in ("0.05", "0.2"):
        results = cli(*command, "--alpha", alpha).json["results"]
        results = [each for each in results if None in models or each["model"] in models]
        for result, wanted in zip(results, entry["results"], strict=True):
            check_result(result, wanted, alpha)


def check_result(result, wanted, alpha):
    sites = result["sites"]
    assert result["model"] == wanted.get("model", result["model"])
    assert len(sites) == wanted.get("n_sites", len(sites))
    assert sorted(s["source_site"] for s in sites if s["selected"]) == wanted["selected"][alpha]
    field = "posterior" if result["evidence"] == "posterior" else "p_value"
    values = {str(site["source_site"]): site[field] for site in sites}
    for number, value in wanted.get("strongest", {}).items():
        assert values[number] == pytest.approx(value, rel=1e-4, abs=1e-6)


def test_hiv_gives_five_sites_where_the_usual_rule_gives_three(cli, real):
    text = cli("select", real / "codeml" / "v4.8a-hiv-m0-m1a-m2a", "--posterior", "beb").out
    assert re.search(r"Selected +5 sites.*: 26, 28, 51, 66, 87\n", text)
    assert re.search(r"0\.95 rule .*\b3 (sites|on BEB)", text)
    assert len(text.splitlines()) <= 24
