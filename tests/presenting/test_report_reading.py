"""Finding things in the report, and being able to read them."""

from itertools import pairwise

import pytest

from fdr_plugin import fit, select
from tests.presenting.pages import (
    AWKWARD_NAMES,
    EXAMPLES,
    FEL,
    FUBAR,
    RUNS,
    evidence_of,
    example,
    long_gene,
    page_of,
    two_fits,
)
from tests.presenting.reader import PHONE


def test_the_filter_knows_sites_and_residues(read):
    page = read(page_of(example()))
    wanted = {
        "T81": {100},
        "t81": {100},
        "81": {81, 100},
        "1": {1, 20},
        "T8": set(),
        "140-142": {140, 141, 142},
        "T81, 149": {100, 149},
    }
    found = {}
    for typed in wanted:
        page.filter("#site-table", typed)
        found[typed] = set(map(int, page.column("#site-table", "Site")))
    assert found == wanted


def test_columns_sort_both_ways(read):
    page = read(page_of(select([0.5, 0.99, 0.1])))
    orders = [page.column("#site-table", "Site")]
    for _ in range(2):
        page.click("#site-table th button", "Posterior")
        orders.append(page.column("#site-table", "Site"))
    assert orders == [["2", "1", "3"], ["3", "1", "2"], ["2", "1", "3"]]


def test_a_reload_keeps_the_place_and_back_retraces_it(read):
    page = read(page_of(two_fits()))
    page.click("#gene-table td button", "M8")
    assert page.value("document.activeElement.textContent") == "g, M8"
    page.set_level(0.3)
    page.click("#site-table td button", "4")
    page.reload()
    assert page.text("#site-name") == "Site 4 of g, M8"
    page.back()
    assert (page.texts("#site-name"), page.text("#fit-name")) == ([], "g, M8")
    assert page.text("#count").startswith("10 sites")
    page.back()
    assert page.text("#fit-name") == "g, M2a"


def test_selected_sites_are_named_on_the_plot(read):
    table = example()[0].table()
    rows = zip(table["amino_acid"], table["residue"], table["selected"], strict=True)
    wanted = [f"{letter}{number}" for letter, number, is_selected in rows if is_selected]
    assert read(page_of(example())).texts("#plots .label") == wanted


def test_small_p_values_keep_their_digits(read):
    page = read(page_of(select([1.23e-30, 0.000123, 0.00123, 0.5], kind="pvalue")))
    assert page.column("#site-table", "p-value") == ["1.23e-30", "1.23e-4", "0.00123", "0.5000"]


def test_a_phone_gets_whole_plots_with_text_of_full_size(read):
    page = read(page_of(select(long_gene(2000))), PHONE)
    boxes = page.value("all('#plots text').map((text) => text.getBoundingClientRect())")
    sizes = "parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a"
    assert min(page.value(f"all('#plots text').map((text) => {sizes})")) > 11.9
    assert all(box["left"] >= 0 and box["right"] <= PHONE[0] for box in boxes)
    assert page.value("document.documentElement.scrollWidth") <= PHONE[0]
    places = page.value("all('#plots .label').map((text) => text.getBoundingClientRect().left)")
    assert len(places) > 15
    assert min(after - before for before, after in pairwise(places)) > 12


def test_headers_are_words_and_the_table_fits_a_laptop(read):
    page = read(page_of(example(posterior="robust")))
    headers = page.texts("#site-table th")
    assert {"q-value", "Share of gaps", "Mean ω"} <= set(headers)
    assert [header for header in headers if "_" in header] == []
    assert (
        page.value("$('#site-table .scroll').scrollWidth - $('#site-table .scroll').clientWidth")
        == 0
    )


@pytest.mark.parametrize("options", [{}, {"method": "bootstrap", "replicates": 5}])
def test_provenance_has_the_bootstraps_options_only_after_a_bootstrap(read, options):
    listed = read(page_of(example(**options))).text("#options")
    assert "reference = alder" in listed
    assert {name in listed for name in ("replicates", "seed", "statistic")} == {bool(options)}


def test_names_stay_text_and_every_kind_of_fit_opens(read):
    inputs = [EXAMPLES / "codeml", FEL, FUBAR, [0.1]]
    fits = [
        evidence_of(given, gene=name, source=name, notes=(name,))
        for name, given in zip(AWKWARD_NAMES, inputs, strict=True)
    ]
    page = read(page_of(select(fits)))
    for name in AWKWARD_NAMES:
        page.click("#gene-table td button", name)
        assert page.texts("#notes li") == [name]
    page.reload()
    assert page.text("#fit-name") == AWKWARD_NAMES[-1]
    assert page.value("document.scripts.length") == 2
    assert "<script>alert" not in page_of(select(fits[0]))


def test_several_models_get_their_table(read):
    run = RUNS / "m8"
    results = fit(run / "alignment.phy", tree=run / "tree.nwk", model="M0,M2a", posterior="beb")
    page = read(page_of(results))
    likelihoods = dict(zip(*(page.column(".models", n) for n in ("model", "lnL")), strict=True))
    assert "M0" in likelihoods
    assert likelihoods["M2a"] == f"{results[0].evidence.lnL:.3f}"
