import re
from dataclasses import replace
from pathlib import Path

import pytest

from fdr_plugin import select
from fdr_plugin.output.report.citations import cited_in
from fdr_plugin.output.report.methods import methods_paragraph

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FEL, FUBAR = (EXAMPLES / "hyphy" / f"gene.fasta.{end}" for end in ("FEL.json", "FUBAR.json.gz"))


@pytest.mark.parametrize(
    ("given", "options", "said", "unsaid"),
    [
        (
            EXAMPLES / "codeml",
            {"posterior": "beb"},
            ["M2a", "codeml 4.9j", "(BEB;", "not depend", "150 sites"],
            "NEB",
        ),
        (EXAMPLES / "codeml", {"posterior": "neb"}, ["(NEB;", "only if that test passed"], "BEB"),
        (EXAMPLES / "codeml", {"sites": "1-9,20"}, ["10 sites", "columns 1-9,20."], "150"),
        (EXAMPLES / "codeml", {"method": "threshold"}, ["exceeded 0.95"], "Guindon"),
        (FUBAR, {"posterior": "reported"}, ["Murrell et al. 2013", "as reported"], "robust"),
        (FUBAR, {"posterior": "robust"}, ["fdr-plugin's robust"], "as reported"),
        (FEL, {}, ["HyPhy 2.5", "one-sided", "Benjamini and Hochberg 1995"], "posterior"),
        (FEL, {"method": "holm"}, ["family-wise", "Holm 1979"], "false discovery"),
        (FEL, {"method": "kfwer", "k": 2}, ["more than 2 false"], "false discovery"),
        (EXAMPLES / "tables/fel-hits.tsv", {"tests": 80}, ["80 sites", "lower bound"], "HyPhy"),
        ([0.001, 0.3, 0.7], {"kind": "pvalue", "method": "storey"}, ["Storey"], "codeml"),
    ],
)
def test_methods_say_what_was_run(given, options, said, unsaid):
    paragraph = methods_paragraph(select(given, **options)[0])
    assert [words for words in said if words not in paragraph] == []
    assert unsaid not in paragraph
    cited = set(re.findall(r"[(;] ?([A-Z][A-Za-z. ]+ \d{4})(?=[;)])", paragraph))
    assert len(cited_in(paragraph)) == len(cited)


@pytest.mark.parametrize(
    ("given", "options", "said"),
    [
        (FEL, {}, "made one-sided"),
        (EXAMPLES / "tables/fel-hits.tsv", {"tests": 80}, "made one-sided"),
        (EXAMPLES.parent / "tests/codeml/runs/cleaned", {}, "cleandata = 1"),
        (FEL, {"sites": "2-9"}, "columns 2-9"),
    ],
)
def test_methods_do_not_rest_on_the_wording_of_notes(given, options, said):
    evidence = replace(select(given, **options)[0].evidence, notes=())
    assert said in methods_paragraph(select(evidence)[0])
