"""Selected branches and their sites, on the plot and in the report of a gene and of a study."""

import pytest

from fdr_plugin import fit, scan, select
from tests.presenting.pages import RUNS, page_of
from tests.presenting.reader import PHONE, rows_in
from tests.verification import dna


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("genes")
    settings = {"selection": True, "episodes": "clade", "taxa": 10, "codons": 300, "length": 5}
    dna.simulate("shown", "plain", 1, **settings).write(folder, "g")
    return folder


@pytest.fixture(scope="session")
def episodic(folder):
    results = fit(folder / "g.fasta", tree=folder / "g.nwk", model="episodic")
    assert any(branch.sites for branch in results[0].branches)
    return results


def selected(results):
    return {branch.branch: branch for branch in results[0].branches if branch.selected}


def is_over(height, tips, rows):
    """A branch is drawn between the outer tips of one of its sides, and those are neighbours."""
    for side in (set(tips), set(rows) - set(tips)):
        low, high = min(rows[tip] for tip in side), max(rows[tip] for tip in side)
        between = {tip for tip, row in rows.items() if low <= row <= high}
        if between == side and low - 0.1 <= height <= high + 0.1:
            return True
    return False


def test_the_plot_marks_each_selected_branch_and_its_sites(episodic):
    *_, tree, sites = episodic.plot().axes
    branches = selected(episodic)
    rows = {label.get_text(): label.get_position()[1] for label in tree.get_yticklabels()}
    heights = {line.get_label(): line.get_ydata()[0] for line in tree.lines}
    assert set(heights) == set(branches)
    assert all(is_over(heights[name], branch.tips, rows) for name, branch in branches.items())
    drawn = [dots.get_offsets()[:, 0].tolist() for dots in sites.collections]
    from_the_top = sorted(heights, key=heights.get)
    assert drawn == [[each.site for each in branches[name].sites] for name in from_the_top]


def test_the_report_has_the_tree_the_map_and_the_table(read, episodic):
    page, branches = read(page_of(episodic), PHONE), selected(episodic)
    tree = "#branch-drawing svg:first-child"
    tip = "(name) => [name.firstChild.textContent, name.getAttribute('y') - 4]"
    rows = dict(page.value(f"all('{tree} .name').map({tip})"))
    heights = dict(page.value("all('.branch').map((b) => [b.textContent, b.getBBox().y])"))
    assert set(heights) == set(branches) == set(page.column("#branch-table", "Branch"))
    assert all(is_over(heights[name], branch.tips, rows) for name, branch in branches.items())
    changes = [each.change for branch in branches.values() for each in branch.sites]
    filled = page.value("all('#branch-drawing .chosen').map((dot) => dot.textContent)")
    assert sorted(filled) == sorted(changes)
    assert page.value("document.documentElement.scrollWidth") <= PHONE[0]
    assert "ω of the whole gene" in page.facts("#model-fit")

    change = page.texts("#branch-drawing .label")[0]
    page.click("#branch-drawing .label")
    assert page.text("#site-name").startswith(f"Site {change[1:-1]} ")


def test_a_study_lists_its_pairs_of_gene_and_branch(read, folder, tmp_path):
    study = scan(folder, out=tmp_path / "out", model="episodic", jobs=1)
    study.report(tmp_path / "report.html")
    page = read((tmp_path / "report.html").read_text("utf-8"))
    table = rows_in((study.folder / "branches.tsv").read_text("utf-8"))
    wanted = {
        (row["gene"], row["branch"], row["changes"]) for row in table if row["selected"] == "true"
    }
    copied = rows_in(page.copied("#pair-table"))
    assert {(row["gene"], row["branch"], row["changes"]) for row in copied} == wanted != set()
    page.click("#pair-table td button", "g")
    drawn = page.value("all('.branch').map((branch) => branch.textContent)")
    assert set(drawn) == {branch for _, branch, _ in wanted}


def test_a_foreground_is_drawn_as_given_beside_the_list(read):
    results = select(RUNS / "branch-site", posterior="beb", method="threshold", threshold=0.01)
    page, listed = read(page_of(results)), results[0].selected_sites
    assert page.text("#branches-name") == "Foreground"
    counts = page.value("[all('path.foreground').length, all('.branch').length]")
    assert counts == [(RUNS / "branch-site/tree.nwk").read_text().count("#1"), 0]
    assert page.value("all('#branch-drawing .chosen').map((dot) => +dot.textContent)") == listed
    assert results.plot().axes[-1].collections[0].get_offsets()[:, 0].tolist() == listed != []
