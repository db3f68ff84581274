"""One table, as people save and type it."""

import io
import random
import re
from zipfile import ZipFile

import openpyxl
import pytest

from fdr_plugin.errors import InputError

CLEAN = "site,posterior\n1,0.991\n2,0.25\n3,0.96\n"
FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": "site;posterior\n1;0,991\n2;0,25\n3;0,96\n",
    "quoted decimal commas": 'site,posterior\n1,"0,991"\n2,"0,25"\n3,"0,96"\n',
    "title": "Table 1, sites and posterior probabilities\nOf 12 taxa\n\n" + CLEAN,
    "empty rows": "\n,\nsite,posterior\n\n1,0.991\n,\n2,0.25\n3,0.96\n\n",
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "capitals": CLEAN.upper(),
    "stars": "Codon,Pr(ω>1)\n1,0.991**\n2,0.25\n3,0.96 *\n* P > 95%; ** P > 99%\n",
    "percent signs": "site,posterior\n1,99.1%\n2,25 %\n3,96%\n",
    "percent header": "site,Posterior (%)\n1,99.1\n2,25\n3,96\n",
    "residues": "site,PP\nK1,0.991\n2 N,0.25\n3*,0.96\n",
    "repeated row": CLEAN + "1,0.991\n",
    "unsorted": "site,posterior\n3,0.96\n1,0.991\n2,0.25\n",
    "aligned": "# Site  Post prob\n   1   0.991 **\n   2   0.25\n   3   0.96 *\n",
    "markdown": "| site | posterior |\n|:--|--:|\n| 1 | 0.991 |\n| 2 | 0.25 |\n| 3 | 0.96 |\n",
    "R row names": '"site" "posterior"\n"7" 1 0.991\n"8" 2 0.25\n"9" 3 0.96\n',
    "pandas index": ",site,posterior\n0,1.0,0.991\n1,2.0,0.25\n2,3.0,9.6E-01\n",
    "total": CLEAN + "Mean,0.73\n",
    "footnote marks": CLEAN.replace("0.96", "0.96²"),
    "sites with three places": "site;PP\n1,000;0,991\n2,000;0,250\n3,000;0,960\n",
    "NumPy's savetxt": "# site PP\n1.00e+00 9.91e-01\n2.00e+00 2.50e-01\n3.00e+00 9.60e-01\n",
    "stars under no header": "site\tPP\n1\t0.991\t**\n2\t0.25\t*\n3\t0.96\t*\n",
    "bold and raised points": "|site|PP|\n|-|-|\n|**1**|**0·991**|\n|2|0·25|\n|3|0·96|\n",
    "a note of two lines": 'site,PP,note\n1,0.991,"see\n12, 14"\n2,0.25,\n3,0.96,\n',
    "a note beside it": CLEAN.replace("0.25", "0.25,in the hinge"),
    "a note on every row": "site,PP\n1,0.991,loop\n2,0.25,core\n3,0.96,loop\n",
    "a numbered footnote": CLEAN + "1 P>0.95\n",
    "gene spellings": "gene,site,PP\nENV,1,0.991\nenv,2,0.25\nenv.,3,0.96\nTotal,6,2.2\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_give_the_clean_result(read, form):
    [evidence] = read(FORMS[form])
    assert (evidence.kind, evidence.complete) == ("posterior", True)
    assert evidence.sites.tolist() == [1, 2, 3]
    assert evidence.values.tolist() == [0.991, 0.25, 0.96]


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def test_cells_are_read_as_the_sheet_shows_them(read):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["site", "Posterior (%)"], [1, 0.991], [2, 25]):
        book.active.append(row)
    book.active["B2"].number_format = "0.0%"
    book.active["B3"].number_format = '0"%"'
    book.active["XFD1048576"].number_format = "0.0"
    book.save(stream)
    assert read(stream.getvalue())[0].values.tolist() == [0.991, 0.25]


def test_cells_beside_a_sheets_table_are_notes(read):
    rows = [["site", "PP"], [1, 0.99, "in the hinge"], [None, None, "n"], [2, 0.1, None, 12]]
    assert read(workbook(env=rows))[0].values.tolist() == [0.99, 0.1]


def test_a_formula_gives_its_result_or_is_refused(read):
    data = workbook(env=[["site", "PP"], [1, "=1-0.25"], [2, 0.1]])
    with pytest.raises(InputError, match=r"line 2: .*never calculated"):
        read(data)
    stream = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>0.75</v>", old.read(name)))
    assert read(stream.getvalue())[0].values.tolist() == [0.75, 0.1]


@pytest.mark.parametrize("cell", ["p<0.001", "P = 0.001", "10^-3", "10⁻³", "1·10⁻³", "0.001 ns"])
def test_p_values_as_papers_print_them(read, cell):
    assert read(f"site,p-value\n1,{cell}\n2,0.5\n3,<NA>\n")[0].values.tolist() == [0.001, 0.5]


def test_a_cut_in_a_columns_name_is_not_its_unit(read):
    [evidence] = read("site,p (5% level)\n1,0.04\n2,0.5\n", column="p (5% level)", kind="pvalue")
    assert evidence.values.tolist() == [0.04, 0.5]


def test_spellings_of_a_gene_in_a_table_of_hits(read):
    assert len(read("gene,site,PP\nfé,3,0.9\nfe\u0301,8,0.9\nfé.,9,0.9\n")) == 1
    assert len(read("gene,site,PP\ndl,3,0.9\nDl,3,0.8\n")) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("gene,site,PP\nenv,3,0.9\nENV,8,0.9\n", "line 3: 'env' and 'ENV' differ only in"),
        (CLEAN.replace("posterior", "PP (%)"), "may be fractions"),
        (CLEAN.replace(".", ","), "quote cells that hold commas"),
        (CLEAN + "4;0.99\n", "line 5: '4;0.99' looks like a site's row"),
        (CLEAN + "4-5,0.99x\n", "line 5: 'site' holds '4-5'"),
        ('site,PP,note\n1,0.9,"5 prime\n2,0.99,b\n', "runs over the row '2,0.99,b'"),
        ("site;PP\n26;0,9\n1.000;0,9\n", "line 3: .*decimals or a thousands mark"),
        ("site,PP,n\n1,high,3\n", "'PP' holds 'high' and the like"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as xlsx or CSV"),
    ],
)
def test_what_could_be_misread_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_each_sheet_of_sites_is_a_gene(read):
    data = workbook(
        species=[["name", "length"], ["cat", 3]],
        env=[["Table S1"], [], [None, "Site", "BEB"], [None, 1, 0.99], [None, 2, 0.1]],
        pol=[["Site", "p-value"], [1, 1e-5], [2, 0.4]],
    )
    found = [(each.gene, each.kind, each.values.tolist()) for each in read(data)]
    assert found == [("env", "posterior", [0.99, 0.1]), ("pol", "pvalue", [1e-5, 0.4])]
    with pytest.raises(InputError, match="not a readable xlsx"):
        read(data[:-200])


def test_limits_take_their_least_favourable_value(read):
    [p] = read(
        "site,p-value\n1,<0.001\n2,> 0.05\n3,0.000\n4,2.5\N{MULTIPLICATION SIGN}10⁻²\n5,0.5\n"
    )
    assert (p.values.tolist(), p.discrete) == ([0.001, 1, 0.0005, 0.025, 0.5], True)
    [posterior] = read("site,posterior\n1,>0.99\n2,<0.5\n")
    assert posterior.values.tolist() == [0.99, 0]


@pytest.mark.parametrize("missing", ["NA", "", "-", "#N/A", "n.s."])
def test_a_missing_value_still_counts_as_a_test(read, missing):
    [evidence] = read(f"site,p_value\n1,{missing}\n2,0.01\n3,0.7\n")
    assert (evidence.sites.tolist(), evidence.complete, evidence.n_tests) == ([2, 3], False, 3)


def test_sites_counted_from_zero(read):
    [evidence] = read("site,posterior\n0,0.99\n1,0.1\n")
    assert (evidence.source_sites.tolist(), evidence.sites.tolist()) == ([0, 1], [1, 2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "1,0.5\n", "line 5: site 1 is listed twice .*line 2"),
        ("site,posterior\n", "a header but no rows"),
        ("site,posterior\n1,99.1\n2,25\n", "line 2: .*'99.1', not a probability"),
        ("site,posterior\n1,0.9\n2,high\n", "line 3: .*'high'"),
        ("site,posterior\n1,0.9\n2.5,0.1\n", "line 3: .*not a site number"),
        ("site,posterior\n1,0.9\n2,0,95\n", "line 3: 3 cells under 2 headers"),
        ("site,posterior\n1,0.9\nGene B,\n7,0.9\n", "line 3: .*not a site number"),
        ("site omega p-value n\n1 2.0 0.01 1\n2      0.02 0\n", "line 3: 3 space-separated"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


BEB = """Bayes Empirical Bayes (BEB) analysis (Yang, Wong & Nielsen 2005. Mol. Biol. Evol. 22:1107)
Positively selected sites (*: P>95%; **: P>99%)
(amino acids refer to 1st sequence: t1)

            Pr(w>1)     post mean +- SE for w

    13 K      0.995**       7.912 +- 1.402
    18 *      0.960*        7.600 +- 1.900
    63 S      0.610         5.001 +- 3.310
"""
NEB = "Naive Empirical Bayes (NEB) analysis\n    13 K      1.000**       8.100\n\n"


@pytest.mark.parametrize("text", [BEB, NEB + BEB, BEB.split("for w\n")[1]])
def test_a_pasted_beb_list(read, text):
    [evidence] = read(text)
    assert evidence.source_sites.tolist() == [13, 18, 63]
    assert evidence.values.tolist() == [0.995, 0.96, 0.61]
    assert (evidence.complete, evidence.sites) == (False, None)


def test_a_pasted_list_with_neb(read):
    [evidence] = read(NEB + BEB, posterior="neb")
    assert (evidence.posterior_type, evidence.values.tolist()) == ("neb", [1])


def test_a_gap_shows_that_codeml_kept_every_column(read):
    assert read(BEB.replace("63 S", "63 -"))[0].sites.tolist() == [13, 18, 63]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BEB + BEB, "more than one list"),
        (BEB + "    70 K  ", "line 10"),
        (NEB.replace("8.100", "1.000"), "no listed site has omega above 1"),
    ],
)
def test_unusable_pasted_lists(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_damaged_tables_never_raise_anything_else(read):
    rng = random.Random(1)
    samples = [BEB, *(form for form in FORMS.values() if isinstance(form, str))]
    refused = 0
    for _ in range(500):
        text = rng.choice(samples)
        at = rng.randrange(len(text))
        damage = rng.choice(["", ",", "\n", '"', "\t", " ", "#", "e999", "\0", "9" * 25])
        try:
            found = read(text[:at] + damage + text[at + rng.choice([0, 1, 10, 1000]) :])
        except InputError:
            refused += 1
        else:
            assert all(((each.values >= 0) & (each.values <= 1)).all() for each in found)
    assert 0 < refused < 500
