import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fdr_plugin import select
from fdr_plugin.output.report.citations import cited_in
from fdr_plugin.output.report.methods import methods_paragraph

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FEL, FUBAR = (EXAMPLES / "hyphy" / f"gene.fasta.{end}" for end in ("FEL.json", "FUBAR.json.gz"))


def test_slider_sorting_and_paging_work_at_5000_sites(browse):
    values = np.random.default_rng(1).beta(0.2, 2, 5000)
    values[::50] = np.linspace(0.6, 1, 100)
    seen = browse(
        select(values).render("report"),
        """
        const drawn = () => $("#plots svg").querySelectorAll(".chosen title").length;
        const count = () => [parseInt($("#count").textContent), drawn()];
        seen.counts = [count()];
        for (const level of [0.01, 0.2]) { enter("#alpha", level); seen.counts.push(count()); }
        $("#reset").click();
        seen.counts.push(count());
        sortBy("#site-table", "posterior");
        seen.weakest = cells("#site-table", 0)[0];
        sortBy("#site-table", "site");
        sortBy("#site-table", "site");
        $("#site-table .pager button + button").click();
        seen.second = cells("#site-table", 0).slice(0, 2);
        seen.panels = $("#plots").children.length;
        """,
    )
    counts = [int(select(values, alpha=a)[0].selected.sum()) for a in (0.05, 0.01, 0.2, 0.05)]
    assert len(set(counts)) == 3
    assert seen == {
        "counts": [[count, count] for count in counts],
        "weakest": str(values.argmin() + 1),
        "second": ["4975", "4974"],
        "panels": 2,
    }


def test_names_stay_text_and_every_kind_of_fit_opens(browse):
    names = ["</script><script>alert(1)</script>", "<!--<script>", "=1+1", "a\"b'c; {{ 1 }}"]
    inputs = [EXAMPLES / "codeml", FEL, FUBAR, [0.1]]
    fits = [
        replace(select(given)[0].evidence, gene=name, source=name, notes=(name,))
        for name, given in zip(names, inputs, strict=True)
    ]
    seen = browse(
        select(fits).render("report"),
        """
        seen.opened = [...document.querySelectorAll("#gene-table td button")].map((button) => {
          button.click();
          return [button.textContent, $("#facts dd:last-child").textContent];
        });
        seen.scripts = document.scripts.length;
        """,
    )
    assert sorted(seen["opened"]) == sorted([name, name] for name in names)
    assert seen["scripts"] == 3
    assert "<script>alert" not in select(fits[0]).render("report")


def test_a_fixed_cut_has_no_slider(browse):
    seen = browse(
        select([0.99, 0.94, 0.2], method="threshold").render("report"),
        'seen.state = [$("#alpha").disabled, $("#count").textContent];',
    )
    assert seen == {"state": [True, "1 site selected"]}


def test_a_bootstrap_shows_its_thresholds(browse):
    results = select(
        EXAMPLES / "codeml",
        method="bootstrap",
        bootstrap_rule="paper",
        replicates=3,
        reference="alder",
    )
    seen = browse(
        results.render("report"),
        'seen.panels = $("#plots").children.length; seen.methods = $("#methods").textContent;',
    )
    assert seen["panels"] == 3
    assert "3 replicates (seed 1)" in seen["methods"]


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
        (FUBAR, {"posterior": "robust"}, ["fdr-plugin's own robust"], "as reported"),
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
