"""At any level, the report must say what a run at that level would."""

import pytest

from fdr_plugin import select
from tests.presenting.pages import FEL, RUNS, example, long_gene, page_of, two_fits

END = "\ue010"


def cut_in(page):
    return [text for text in page.texts("#plots text") if " cut" in text]


@pytest.mark.parametrize(
    "run",
    [
        example,
        lambda alpha=0.05: select(FEL, alpha=alpha),
        lambda alpha=0.05: example(alpha=alpha, method="bootstrap", replicates=5),
    ],
    ids=["direct", "p-values", "bootstrap"],
)
def test_a_typed_level_gives_the_list_the_cut_and_the_facts_of_a_rerun(read, run):
    rerun = run(alpha=0.237)
    page = read(page_of(rerun))
    count, cut, facts = page.text("#count"), cut_in(page), page.facts("#facts")
    assert cut == [f"FDR cut ({rerun[0].threshold:.3g})"]
    assert f"{rerun[0].estimates.expected_false:.2f} expected to be false" in count

    page = read(page_of(run()))
    assert page.text("#count") != count
    page.set_level(0.237)
    assert (page.text("#count"), cut_in(page)) == (count, cut)
    moved = page.facts("#facts")
    assert {"Read", "Selected", "Expected"} <= set(moved)
    assert [label for label, text in moved.items() if not facts[label].startswith(text)] == []
    assert "no longer carries" in page.text("#caution")


def test_a_bootstrap_draws_no_cut_that_it_does_not_know(read):
    page = read(page_of(example(method="bootstrap", replicates=5, bootstrap_rule="paper")))
    assert len(page.texts("#plots svg")) == 3
    page.set_level(0.12345)
    assert cut_in(page) == []


def test_the_slider_and_reset_on_a_long_gene(read):
    values = long_gene(2000)
    page = read(page_of(select(values)))

    def drawn():
        return page.value("all('#plots .chosen title').length")

    page.value("$('#alpha').focus()")
    page.press(END)
    assert page.value("$('#alpha-typed').value") == "0.5"
    assert drawn() == select(values, alpha=0.5)[0].selected.sum()
    page.click("#reset")
    assert drawn() == select(values)[0].selected.sum()


@pytest.mark.parametrize("typed", ["5", "five"])
def test_what_is_no_level_changes_nothing(read, typed):
    page = read(page_of(select([0.99, 0.5])))
    page.set_level(typed)
    assert page.text("#count").startswith("1 site selected")
    assert "still shows \N{GREEK SMALL LETTER ALPHA} = 0.05" in page.text("#caution")


def test_a_fixed_cut_has_a_fixed_level(read):
    page = read(page_of(select([0.99, 0.94, 0.2], method="threshold")))
    assert page.value("all('#level input').map((field) => field.disabled)") == [True, True]
    assert page.text("#count").startswith("1 site selected")


def test_sites_that_two_fits_share_count_once(read):
    count = read(page_of(two_fits())).text("#count")
    assert count.startswith("7 sites selected in g, M2a")
    assert count.endswith("2 fits list 9 different sites and share 5")


def test_a_branch_site_run_names_its_background_and_its_foreground(read):
    printed = (RUNS / "branch-site" / "mlc").read_text()
    facts = read(page_of(select(RUNS / "branch-site"))).facts("#model-fit")
    assert "Class ω" not in facts
    for branches in ("Background", "Foreground"):
        wanted = printed.split(f"{branches.lower()} w")[1].splitlines()[0].split()
        shown = facts[f"{branches} ω"].split(", ")
        assert list(map(float, shown)) == pytest.approx(list(map(float, wanted)), rel=5e-3)
