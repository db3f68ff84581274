"""Telling positive from purifying selection, and HyPhy's tables that do it in their own way."""

import numpy as np
import pytest

from fdr_plugin import select
from fdr_plugin.errors import InputError


@pytest.mark.parametrize(
    ("rates", "values"),
    [
        ("alpha (dS),beta (dN)", [0.01, 0.99]),
        ("\N{GREEK SMALL LETTER ALPHA} (synonymous rate),β (non-synonymous rate)", [0.01, 0.99]),
        ("Synonymous rate,Non-synonymous rate", [0.02, 1]),
        ("Rate of synonymous substitution,Rate of nonsynonymous substitution", [0.02, 1]),
        ("syn_rate,nonsyn_rate", [0.02, 1]),
        ("dS (MLE),dN (MLE)", [0.02, 1]),
        ("Ks,Ka", [0.02, 1]),
        ("d_S,D N", [0.02, 1]),
    ],
)
def test_rates_give_the_direction_under_any_usual_name(read, rates, values):
    [evidence] = read(f"Site,{rates},p-value\n1,1,3,0.02\n2,3,1,0.02\n")
    assert evidence.values.tolist() == values


@pytest.mark.parametrize("header", ["ω (dN/dS)", "dN.dS", "dNdS", "dN/dS ratio", "Ka/Ks"])
def test_so_does_their_ratio(read, header):
    assert read(f"Site,{header},pval\n1,3,0.02\n2,0.5,0.02\n")[0].values.tolist() == [0.02, 1]


def test_labels_count_only_where_they_speak_of_selection(read):
    text = "site,{},p-value\n1,{},0.02\n2,{},0.02\n"
    assert read(text.format("call", "positive", "purifying"))[0].values.tolist() == [0.02, 1]
    assert read(text.format("charge", "positive", "negative"))[0].values.tolist() == [0.02, 0.02]


@pytest.mark.parametrize(
    ("name", "title"), [("env.FEL.csv", ""), ("slr_env.csv", ""), ("s2.csv", "Table S2: FEL\n")]
)
def test_a_two_sided_test_named_anywhere_needs_a_direction(tmp_path, name, title):
    path = tmp_path / name
    path.write_text(title + "site,p-value\n1,0.001\n2,0.7\n")
    with pytest.raises(InputError, match="--one-sided"):
        select(path)
    assert select(path, one_sided=True)[0].selected.tolist() == [True, False]


def test_p_values_that_lean_small_need_a_direction(read):
    def table(p_values):
        return "site,p-value\n" + "".join(f"{n},{p}\n" for n, p in enumerate(p_values, 1))

    even = np.linspace(0.001, 0.999, 60)
    with pytest.raises(InputError, match=r"direction .* is unknown"):
        read(table(even**4))
    with pytest.raises(InputError, match=r"direction .* is unknown"):
        read(table(even / 10), tests=200)
    assert read(table(even**4), one_sided=True)[0].complete
    assert read(table(even))[0].complete


def test_resampled_p_values_are_not_halved(read):
    text = "site,alpha,beta,p-value,p-asmp\n1,1,3,0.1,{}\n2,3,1,0.2,0\n"
    assert read(text.format(0.001))[0].values.tolist() == [0.1, 1]
    assert read(text.format(0))[0].values.tolist() == [0.05, 0.9]


FEL = """### For partition {0} these sites are significant at p <=0.1

| Codon | Partition | alpha | beta | LRT |Selection detected?|
|:-----:|:---------:|:-----:|:----:|:---:|:-----------------:|
\x1b[0;31m| {1} | {0} | 0.000 | 9.1 | 5.412 |  Pos. p = 0.0200  |
\x1b[0m\x1b[0;32m| {2} | {0} | 4.200 | 0.0 | 5.412 |  Neg. p = 0.0200  |
\x1b[0m
"""
LOG = (
    ">Loaded a multiple sequence alignment with **6** sequences, **40** codons, and **2** parts\n"
    + "* Log(L) = -465.52\n" * 300
    + FEL.format(1, 1, 2)
    + FEL.format(2, 30, 31)
)


def test_hyphys_log(read):
    [evidence] = read(LOG)
    assert (evidence.model, evidence.n_tests) == ("FEL", 40)
    assert evidence.sites.tolist() == [1, 2, 30, 31]
    assert evidence.values.tolist() == [0.01, 0.99, 0.01, 0.99]
    assert read(">resample \N{EN DASH}> 49\n" + LOG)[0].values.tolist() == [0.02, 1, 0.02, 1]
    with pytest.raises(InputError, match="more than one HyPhy run"):
        read(LOG + FEL.format(1, 5, 6))
    with pytest.raises(InputError, match="cut short"):
        read(LOG[: LOG.rindex("200  |")])


@pytest.mark.parametrize(
    ("model", "headers", "cells", "value"),
    [
        ("SLAC", "S|N|dS|dN|Selection detected?", "0|6|0|3|Pos. p = 0.25", 0.25),
        ("SLAC", "S|N|dS|dN|Selection detected?", "6|0|3|0|Neg. p = 0.01", 1),
        ("MEME", "alpha|beta+|LRT|Episodic selection detected?", "0|21|4|Yes, p =  0.05", 0.05),
        ("FUBAR", "Posterior prob for positive selection", "Pos. posterior = 0.98", 0.98),
    ],
)
@pytest.mark.parametrize("is_pasted_into_a_sheet", [False, True])
def test_other_screen_tables(read, model, headers, cells, value, is_pasted_into_a_sheet):
    text = f"|Codon|Partition|{headers}|\n|1|1|{cells}|\n"
    [evidence] = read(text.replace("|", "\t") if is_pasted_into_a_sheet else text)
    assert (evidence.model, evidence.values.tolist(), evidence.complete) == (model, [value], False)


OLD_FEL = "dN,dS,dN/dS,dS=dN,LRT,p-value,Full Log(L)\n"
POSITIVE, NEGATIVE = "6,0,inf,3,5.412,0.02,-44\n", "0,2,0,1,1.074,0.3,-18\n"


@pytest.mark.parametrize(
    ("text", "model", "values"),
    [
        (OLD_FEL + NEGATIVE + POSITIVE, "FEL", [0.85, 0.01]),
        ("dN/dS,LRT,p-value,Log(L)\n0.1,1,0.3,-9\n4,5,0.02,-9\n", None, [1, 0.02]),
        (
            "beta1,beta2,alpha,LRT,p-value,Full Log(L)\n0,1,2,0,0.67,-9\n0,9,1,5,0.03,-9\n",
            "MEME",
            [0.67, 0.03],
        ),
        (
            "Observed NS Changes\tdS\tdN\tP{NS >= observed}\tP{NS <= observed}\n"
            "0\t0\t0\t0\t0\n2\t1\t2\t0.2\t0.99\n",
            "SLAC",
            [1, 0.2],
        ),
    ],
)
def test_hyphy_2_2_writes_one_row_a_codon(read, text, model, values):
    [evidence] = read(text)
    assert (evidence.model, evidence.sites.tolist(), evidence.complete) == (model, [1, 2], True)
    assert evidence.values.tolist() == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OLD_FEL + POSITIVE * 2, "hits only"),
        (f",{OLD_FEL}0,{POSITIVE}5,{NEGATIVE}", "row names skip"),
        (f"gene,{OLD_FEL}a,{POSITIVE}b,{NEGATIVE}", "'gene' holds text"),
        (OLD_FEL + POSITIVE + OLD_FEL + NEGATIVE, "unbroken"),
        (OLD_FEL + "".join(f"1,2,0.5,1,1,0.{n},-9\n" for n in range(1, 10)), "sorted by 'p-value'"),
        ("dN,dS,p-value\n1,2,0.5\n", "no column of site numbers among"),
    ],
)
def test_rows_that_may_have_moved_are_not_numbered(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
