"""Getting a list out of the report: by the clipboard, as a file and on paper."""

import re

import pytest

from fdr_plugin import select
from tests.presenting.browsers import CONTROL
from tests.presenting.pages import AWKWARD_NAMES, evidence_of, example, long_gene, page_of
from tests.presenting.reader import rows_in


def as_values(row):
    """Python and JavaScript spell some numbers differently."""
    is_number = re.compile(r"-?[\d.]+(e[-+]?\d+)?").fullmatch
    return {name: float(cell) if is_number(cell) else cell for name, cell in row.items()}


def test_the_selected_sites_are_copied_and_downloaded_as_the_tsv_has_them(read):
    page = read(page_of(example()))
    page.click("#site-table th button", "Site")
    page.click("#site-table [type=checkbox]")
    copied = page.copied("#site-table")
    assert page.downloaded("#site-table").read_text("utf-8") == copied
    rows = rows_in(copied)
    wanted = [row for row in rows_in(example().render("tsv")) if row["selected"] == "true"]
    assert set(wanted[0]) - set(rows[0]) == {"source_site"}
    assert list(map(as_values, rows)) == [as_values({n: w[n] for n in rows[0]}) for w in wanted]


def test_copying_takes_the_rows_beyond_those_shown(read):
    page = read(page_of(select(long_gene(600))))
    assert page.text("#site-table .status") == "600 rows; the first 500 are shown"
    assert len(rows_in(page.copied("#site-table"))) == 600
    page.click("#site-table .tools button", "Show all")
    assert len(page.column("#site-table", "Site")) == 600


def test_paper_has_every_row_and_the_last_column(read):
    # Chromium shrinks a page a little by itself, so the table is over twice the paper's width.
    columns = {"wide" * 45: [None] * 509 + [1]}
    columns["last"] = [f"end{site}" for site in range(1, 511)]
    page = read(page_of(select(evidence_of(long_gene(510), columns=columns))))
    assert sorted(re.findall(r"end\d+", " ".join(page.printed()))) == sorted(columns["last"])


@pytest.mark.parametrize("name", [*AWKWARD_NAMES[::2], '-2+3\t"x"'])
def test_names_leave_the_page_as_the_tsv_writes_them(read, name):
    results = select(evidence_of([0.99, 0.1], model=name, columns={"@note": [name, "-"]}))
    page = read(page_of(results))
    saved = rows_in(page.downloaded("#site-table").read_text("utf-8"))
    wanted = rows_in(results.render("tsv"))
    for column in ("model", "'@note"):
        assert [row[column] for row in saved] == [row[column] for row in wanted]


def test_rows_that_are_marked_by_hand_hold_no_formula(read):
    page = read(page_of(select(evidence_of([0.99], columns={"note": ["=1+1"], "n": [-2]}))))
    page.value("getSelection().selectAllChildren($('#site-table tbody'))")
    page.press(CONTROL, "c")
    cells = page.pasted().split()
    assert (cells[0], cells[-2:]) == ("1", ["'=1+1", "-2"])
