"""Which column is read, for which sites, and as evidence of what."""

from pathlib import Path

import pytest

from fdr_plugin.errors import InputError

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.mark.parametrize(
    "header",
    [
        "adjusted_p-value",
        "Adj.Pval",
        "padj",
        "q-value",
        "FDR",
        "Corrected P-value",
        "Prob[&alpha;>&beta;]",
        "P [dN/dS < 1]",
        "Posterior (negative selection)",
        "P-value (overall)",
        "Variation p",
        "p-asmp",
        "aBSREL p-value",
    ],
)
@pytest.mark.parametrize("kind", [None, "pvalue", "posterior"])
def test_other_quantities_are_never_evidence(read, header, kind):
    for column in (None, header):
        with pytest.raises(InputError):
            read(f"site,{header}\n1,0.001\n2,0.99\n", column=column, kind=kind)


@pytest.mark.parametrize("header", ["P", "prob", "score", "P(dN/dS>1)"])
def test_a_vague_name_needs_its_kind(read, header):
    text = f"site,{header}\n1,0.001\n2,0.99\n"
    with pytest.raises(InputError, match=r"Candidates.*--kind"):
        read(text)
    assert read(text, kind="pvalue")[0].values.tolist() == [0.001, 0.99]


def test_several_candidates_are_listed(read):
    text = "site,NEB,BEB\n1,0.99,0.9\n2,0.1,0.2\n"
    with pytest.raises(InputError, match="'NEB', 'BEB'"):
        read(text)
    assert read(text, column="beb")[0].values.tolist() == [0.9, 0.2]
    assert read(text, posterior="neb")[0].values.tolist() == [0.99, 0.1]
    with pytest.raises(InputError, match="--posterior robust is not available"):
        read(text, column="BEB", posterior="robust")
    with pytest.raises(InputError, match="holds posteriors"):
        read(text, column="BEB", kind="pvalue")


def test_two_numberings(read):
    text = "human position,mouse position,PP\n4,5,0.99\n"
    with pytest.raises(InputError, match="--site-column"):
        read(text)
    assert read(text, site_column="mouse position")[0].sites.tolist() == [5]
    assert read(text.replace("human", "alignment"))[0].sites.tolist() == [4]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("site,alpha,beta,p-value\n1,1,3,0.02\n2,3,1,0.02\n", [0.01, 0.99]),
        ("site,FEL p,selection\n1,0.02,Diversifying\n2,0.02,Purifying\n", [0.01, 0.99]),
        ("site,dN/dS,p-value\n1,3,0.02\n2,0.5,0.02\n", [0.02, 1]),
        ("site,dN-dS,p-value\n1,0.5,0.02\n2,-2,0.02\n", [0.02, 1]),
        ("site,alpha,beta-,beta+,p-value\n1,1,0,30,0.02\n2,1,0,1,0.6\n", [0.02, 0.6]),
        ("site,ES,EN,P [dN/dS > 1],P [dN/dS < 1]\n1,1,2,0.02,1\n2,1,2,1,0.02\n", [0.02, 1]),
        # SLR without limits calls omega "upper"; under positive_only its p is already halved.
        ("# Site Neutral Optimal upper LRT_Stat Pval Note\n1 9 7 3.0 3.8415 0.05\n", [0.025]),
        ("# Site Neutral Optimal Omega LRT_Stat Pval Note\n1 9 7 3.0 3.8415 0.025\n", [0.025]),
    ],
)
def test_p_values_speak_for_positive_selection(read, text, values):
    assert read(text)[0].values.tolist() == values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("site,FEL p-value\n1,0.02\n", "do not tell positive from purifying"),
        ("site,alpha,beta,posterior\n1,1,4,0.99\n2,4,0.1,0.99\n", "line 3: .*purifying"),
        ("site,method,p-value\n1,FUBAR,0.02\n", "other kind"),
        ("site,alpha,beta_r,beta_t,p-value\n1,1,2,3,0.02\n", "Contrast-FEL"),
    ],
)
def test_unclear_direction_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "site,p-value\n4,0.001\n9,0.6\n",
        "site,p-value\n1,0.001\n2,0.03\n",
        "site,posterior\n1,0.99\n2,0.6\n",
    ],
)
def test_hits_never_pass_for_a_whole_gene(read, text):
    assert [(each.complete, each.n_tests) for each in read(text)] == [(False, None)]
    assert [(each.complete, each.n_tests) for each in read(text, tests=50)] == [(False, 50)]


def test_hits_need_the_number_of_tests(cli):
    hits = EXAMPLES / "tables" / "fel-hits.tsv"
    as_json = ("--alpha", 0.2, "--format", "json")
    assert "--tests" in cli("select", hits).err
    assert "too few" in cli("select", hits, "--tests", 30).err
    whole = cli("select", EXAMPLES / "hyphy" / "gene.fasta.FEL.json", *as_json)
    listed = cli("select", hits, "--tests", 80, *as_json)
    assert selected(listed) == selected(whole) != [[]]


def test_genes_are_separate_families(read):
    text = "Gene,site,PP\nenv,1,0.99\n,2,0.1\n'=1+1,2,0.97\n"
    found = [(each.gene, each.sites.tolist(), each.complete) for each in read(text)]
    assert found == [("env", [1, 2], True), ("=1+1", [2], False)]


def selected(run):
    return [
        [site["source_site"] for site in result["sites"] if site["selected"]]
        for result in run.json["results"]
    ]


def test_our_own_tsv_reads_back(cli):
    inputs = sorted((EXAMPLES / "hyphy").glob("*.json*"))
    tsv = cli("select", *inputs, "--format", "tsv").out
    again = cli("select", "-", "--format", "json", stdin=tsv).json["results"]
    first = cli("select", *inputs, "--format", "json").json["results"]
    assert sorted(map(essence, again)) == sorted(map(essence, first))


def essence(result):
    sites = [
        (site["site"], round(site["q_value"], 5), site["selected"]) for site in result["sites"]
    ]
    return result["gene"], result["model"], sites


def test_our_own_tsv_does_not_undo_a_failed_gene_test(read):
    header = "gene\tmodel\tsite\tsource_site\tposterior\tq_value\tselected\n"
    tsv = header + "g\tM8\t\t1\t0.99\t0.3\tfalse\ng\tM8\t\t2\t0.1\t0.455\tfalse\n"
    with pytest.raises(InputError, match="the gene's own test"):
        read(tsv)
    [evidence] = read(tsv, alpha=0.4)
    assert (evidence.sites, evidence.values.tolist()) == (None, [0.99, 0.1])


def test_one_site_0_shifts_every_gene_of_the_table(cli):
    text = "gene,site,posterior\na,0,0.99\nb,7,0.99\n"
    results = cli("select", "-", "--format", "json", stdin=text).json["results"]
    assert [result["sites"][0]["site"] for result in results] == [1, 8]


def test_any_column_may_tell_the_fits_apart(read):
    text = "Host,Gene,Site,PP\nheron,cap,1,0.99\nheron,cap,2,0.1\notter,cap,1,0.2\n"
    with pytest.raises(InputError, match="give --gene-column Host"):
        read(text)
    found = [(each.gene, each.values.tolist()) for each in read(text, gene_column="host")]
    assert found == [("heron", [0.99, 0.1]), ("otter", [0.2])]
    genes = [each.gene for each in read(text + "otter,pol,1,0.3\n", gene_column="Host")]
    assert genes == ["heron (cap)", "otter (cap)", "otter (pol)"]
