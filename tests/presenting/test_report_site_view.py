"""The alignment round a site, beside the tree."""

import itertools
import json

import numpy as np
import pytest

from fdr_plugin import fit, select
from fdr_plugin.output.gene_view import GeneView
from fdr_plugin.output.report.alignment import REACH, Budget
from tests.presenting.browsers import ESCAPE
from tests.presenting.pages import AWKWARD_NAMES, EXAMPLES, RUNS, example, page_of
from tests.presenting.reader import PHONE

CELL_TIPS = "all('#site-drawing .cell title').map((title) => title.textContent)"


def tips_of_cells(phylip, columns):
    rows = [line.split() for line in phylip.read_text().splitlines()[1:] if line.strip()]
    return {
        f"{name}, column {column}: {bases[3 * column - 3 : 3 * column]}"
        for name, bases in rows
        for column in columns
    }


def test_a_site_opens_from_the_plot_with_the_codons_of_the_file(read):
    page = read(page_of(example()))
    page.click("#plots .label", "T81")
    assert page.text("#site-name") == "Site 100 (T81) of codeml, M2a"
    window = range(100 - REACH, 101 + REACH)
    assert set(page.value(CELL_TIPS)) == tips_of_cells(EXAMPLES / "codeml/alignment.phy", window)
    assert "100" in " ".join(page.printed()).split("Changes")[1]
    page.click("#next")
    assert page.text("#site-name").startswith("Site 113 ")
    page.press(ESCAPE)
    assert page.texts("#site-name") == []


def test_columns_that_codeml_removed_are_shown_in_their_place(read):
    page = read(page_of(select(RUNS / "cleaned")), PHONE)
    page.click("#site-table td:first-child button", "4")
    assert set(page.value(CELL_TIPS)) > tips_of_cells(RUNS / "cleaned/alignment.phy", [3, 4])
    assert page.value("$('#site').scrollWidth - $('#site').clientWidth") == 0


def test_changes_lie_on_their_branches_and_names_stay_text(read, tmp_path):
    names = [name.replace(" ", "") for name in AWKWARD_NAMES[1:]] + ["d", "e", "f"]
    column = ["AGA", "AGA", "AAA", "AAG", "---", "AAA"]
    records = (f">{name}\nATGCCA{codon}GGTTTC\n" for name, codon in zip(names, column, strict=True))
    (tmp_path / "g.fasta").write_text("".join(records))
    quoted = ["'" + name.replace("'", "''") + "'" for name in names]
    (tmp_path / "g.nwk").write_text("(({},{}),({},{}),({},{}));".format(*quoted))
    page = read(page_of(fit(tmp_path / "g.fasta", tree=tmp_path / "g.nwk", posterior="beb")))
    page.click("#site-table td button", "3")
    assert page.facts("#site-facts")["Changes"] == "1 of amino acid (K→R), 1 synonymous"
    assert sorted(page.texts("#site-drawing .name")) == sorted(names)

    def heights(selector):
        box = "each.getBBox()"
        return page.value(f"all('{selector}').map((each) => {box}.y + {box}.height / 2)")

    rows = dict(zip(page.texts("#site-drawing .name"), heights("#site-drawing .name"), strict=True))
    assert heights("circle.silent") == pytest.approx([rows["d"]], abs=3)
    assert heights("circle.chosen") == pytest.approx([(rows[names[0]] + rows[names[1]]) / 2], abs=3)


def test_no_history_is_shorter_than_the_inferred_one(read):
    parents, states = [6, 6, 7, 7, 8, 9, 8, 8, 9], ["AAA", "AAG", "AGG", "CGG"]
    columns = np.random.default_rng(1).choice(states, (40, 6)).tolist()

    def steps(a, b):
        return sum(x != y for x, y in zip(a, b, strict=True))

    def shortest(tips):
        histories = ([*tips, *inner] for inner in itertools.product(states, repeat=4))
        return min(sum(steps(h[n], h[p]) for n, p in enumerate(parents)) for h in histories)

    found = read(page_of(select([0.5]))).value(
        f"{json.dumps(columns)}.map((codons) => inferredChanges({parents}, codons, {{}}))"
    )
    lengths = [sum(steps(change["from"], change["to"]) for change in each) for each in found]
    assert lengths == list(map(shortest, columns))


def test_a_site_without_an_alignment_says_how_to_add_one(read):
    page = read(page_of(select([0.99])))
    page.click("#site-table td button")
    assert "--alignment" in page.text("#no-alignment")


def test_a_full_page_keeps_the_columns_round_the_first_sites():
    # A column takes 89 bytes.
    names, sequences = tuple("abcdefghijklmnopqrst"), ("AAA" * 500, "CCC" * 500) * 10
    whole, budget = GeneView(names=names, sequences=sequences, code=1), Budget(5000)
    kept = budget.excerpt(whole, [400, 1, 200, 300])
    wanted = {*range(400 - REACH, 401 + REACH), *range(1, 2 + REACH)}
    assert set(map(int, kept["columns"])) == wanted
    assert budget.excerpt(whole, [100]) is None
