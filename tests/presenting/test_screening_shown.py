"""Masks and breakpoints, on the plot and in the report of a gene and of a study."""

import json

import pytest

from fdr_plugin import fit, scan, select
from fdr_plugin.core.masks import Mask
from tests.presenting.pages import evidence_of
from tests.verification import dna

FIRST_TREE = "(((a:1,b:1):2,(c:1,d:1):2):1,(e:1,f:1):2,(g:1,h:1):2);"
SECOND_TREE = "(((a:1,h:1):2,(c:1,f:1):2):1,(e:1,d:1):2,(g:1,b:1):2);"


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A recombinant gene, with a stop in codon 30 of one sequence."""
    folder = tmp_path_factory.mktemp("genes")
    gene = dna.simulate("shown", "plain", 1, tree=[(100, FIRST_TREE), (100, SECOND_TREE)], length=3)
    sequences = dict(gene.sequences)
    sequences["c"] = sequences["c"][:87] + "TGA" + sequences["c"][90:]
    (folder / "g.fasta").write_text("".join(f">{n}\n{s}\n" for n, s in sequences.items()))
    (folder / "g.nwk").write_text(FIRST_TREE)
    return folder


@pytest.fixture(scope="session")
def fitted(folder):
    return fit(folder / "g.fasta", tree=folder / "g.nwk", reference="a")


@pytest.fixture(scope="session", params=["saved", "study"])
def report(request, folder, fitted, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    fitted.write(out / "fit.json")
    made = {
        "saved": lambda: select(out / "fit.json"),
        "study": lambda: scan(folder, out=out / "scan", reference="a", jobs=1),
    }
    made[request.param]().report(out / "report.html")
    return (out / "report.html").read_text("utf-8")


def test_the_plot_draws_masks_in_lanes_below_the_sites_and_breakpoints_between_columns():
    masks = Mask("a", 2, 5, "misaligned"), Mask("b", 5, 6, "misaligned"), Mask("c", 6, 6, "stop")
    along, _ = select(evidence_of([0.0] * 8, masked=masks, breakpoints=(3,))).plot().axes
    bars = [bar.get_bbox() for bar in along.patches]
    assert [(bar.x0, bar.x1) for bar in bars] == [(1.5, 5.5), (4.5, 6.5), (5.5, 6.5)]
    assert along.get_ylim()[0] < bars[1].y0 < bars[1].y1 < bars[0].y0 == bars[2].y0
    assert bars[0].y1 < 0
    [line] = (each for each in along.collections if each.get_label() == "Breakpoint")
    assert line.get_segments()[0][:, 0].tolist() == [3.5, 3.5]


def test_the_report_shows_the_rates_the_mask_and_each_segments_tree(read, report, fitted):
    [breakpoint] = fitted[0].evidence.breakpoints
    page = read(report)
    if page.texts("#gene-table"):
        page.click("#gene-table td button")
    headers = [header.replace("\N{SOFT HYPHEN}", "") for header in page.texts("#site-table th")]
    assert {"Synonymous rate", "Nonsynonymous rate"} <= set(headers)
    assert [header for header in headers if "_" in header] == []
    box = "$('#site-table .scroll')"
    assert page.value(f"{box}.scrollWidth - {box}.clientWidth") == 0
    tips = page.value("all('#plots :is(.mask, .breakpoint) title').map((tip) => tip.textContent)")
    assert tips == ["c, 30-30: stop codon", f"The tree changes after column {breakpoint}"]

    def neighbour_of_a():
        heights = "all('.name').map((name) => [name.firstChild.textContent, name.getBBox().y])"
        order = [name for name, _ in sorted(page.value(heights), key=lambda pair: pair[1])]
        return order[order.index("a") ^ 1]

    page.click("#mask-table td button", "c")
    facts = page.facts("#site-facts")
    assert facts["Masked here"] == "c (stop codon)"
    assert (facts["Tree"], neighbour_of_a()) == (f"that of columns 1-{breakpoint}", "b")
    assert page.texts("#site-drawing text.masked") == ["* TGA"]
    page.value(f"location.hash = location.hash.replace('=30', {json.dumps(f'={breakpoint + 1}')})")
    page.settle()
    facts = page.facts("#site-facts")
    assert (facts["Tree"], neighbour_of_a()) == (f"that of columns {breakpoint + 1}-200", "h")
