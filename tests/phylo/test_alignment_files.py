import contextlib
import io
import random
import subprocess
import sys

import pytest
from Bio import Align, AlignIO, SeqIO

from fdr_plugin import fit
from fdr_plugin.errors import InputError
from fdr_plugin.io.source import Source
from fdr_plugin.phylo.alignment_files import load_alignment, read_alignments
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import encode
from fdr_plugin.phylo.export import to_fasta, to_newick
from fdr_plugin.phylo.formats import looks_like_alignment
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.trees import load_tree, read_trees

NAMES = ("cat", "rat", "human")
A, B, C = ROWS = ("ATGGCCAAATTT", "ATGGCT---TTC", "ATGGNCAAATTT")
FASTA = f">cat\n{A}\n>rat\n{B}\n>human\n{C}\n"
PAML = f"3 12\ncat  {A}\nrat  {B}\nhuman  {C}\n"
NEXUS = (
    "#NEXUS\nbegin data;\ndimensions ntax=3 nchar=12;\nformat datatype=dna {};\nmatrix\n{}\n;\nend;"
)
HYPHY = (
    "#NEXUS\n\nBEGIN TAXA;\n\tDIMENSIONS NTAX = 3;\n\tTAXLABELS\n\t\t'cat' 'rat' 'human' ;\nEND;\n"
    "BEGIN CHARACTERS;\n\tDIMENSIONS NCHAR = 12;\n\tFORMAT\n\t\tDATATYPE = DNA\n\t\tGAP=-\n"
    f"\t\tMISSING=?\n\t\tNOLABELS\n\t;\nMATRIX\n {A}\n {B}\n {C};\nEND;\n"
    "BEGIN TREES;\n\tTREE tree = (cat{Foreground}:0.1,rat:0.2,human:0.3);\nEND;"
)
SAME = {
    "fasta": FASTA,
    "fasta, untidy": "\n;note\n> cat Felis\naug gcc\n\naaauuu \n>rat x\n.....T~~~..C\n>human\n" + C,
    "fasta with a tree": FASTA + "\n(cat,rat,human);\n",
    "paml": PAML,
    "paml, notes": PAML + "\nFrom a paper (1998).\n3 12 G\nG 2 1 3\n",
    "paml, positions": f" 3 12 GC\ncat\nATGGCC 6\nAAATTT 12\nrat\n{B}\nhuman\n{C}\n",
    "paml, partitions": PAML.replace("3 12", "3 12 G\nG 2\n1 2\n2 1"),
    "paml, names first": "3 12 I\ncat\nrat\nhuman\n1\nATG GCC\n... ..T\n... .N.\n"
    "7\nAAA TTT\n--- ..C\n... ...\n",
    "paml, fasta names": " 3 12\n" + FASTA,
    "paml, short header": f"3 12\ncat  {A}\nrat  {B}TAG\nhuman  {C}\n",
    "relaxed": f"3 12\ncat {A}\nrat {B}\nhuman {C}\n",
    "tabs": f"3\t12\ncat\t{A}\nrat\t{B}\nhuman\t{C}\n",
    "interleaved": "3 12\ncat ATG GCC\nrat ATG GCT\nhuman ATG GNC\n\nAAATTT\n---TTC\nAAATTT\n",
    "names repeated": "3 12\ncat ATGGCC\nrat ATGGCT\nhuman ATGGNC\n"
    "cat AAATTT\nrat ---TTC\nhuman AAATTT\n",
    "nexus": NEXUS.format("", f"[it's; [nested]]\n'cat' ATGGCC\nAAATTT\nrat\n{B}\nhuman {C}"),
    "nexus, interleaved": NEXUS.format(
        "interleave gap=_ matchchar=:",
        "cat ATGGCC\nrat :::::T\nhuman ATGG{ACGT}C\n\ncat AAATTT\nrat ___TTC\nhuman AAATTT",
    ),
    "nexus from HyPhy": HYPHY,
    "clustal": f"CLUSTAL W multiple sequence alignment\n\ncat    {A}\nrat    {B}\nhuman  {C}\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "gene.txt"
        path.write_bytes(text.encode(encoding))
        return Source.of(path)

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_alignment(saved, form, encoding):
    source = saved(
        SAME[form] if encoding == "utf-8" else SAME[form].replace("\n", "\r\n"), encoding
    )
    alignment = load_alignment(source)
    assert looks_like_alignment(source)
    assert (alignment.names, alignment.sequences) == (NAMES, ROWS)


@pytest.mark.parametrize(
    "form", ["fasta", "phylip", "phylip-relaxed", "phylip-sequential", "nexus", "clustal"]
)
def test_reads_what_biopython_writes(saved, form):
    rng = random.Random(1)
    names = tuple(f"Species_{letter}A" for letter in "TCAG")
    rows = tuple("".join(rng.choices("TCAG-", k=1203)) for _ in names)
    fasta = "".join(f">{name}\n{row}\n" for name, row in zip(names, rows, strict=True))
    theirs = AlignIO.read(io.StringIO(fasta), "fasta")
    for record in theirs:
        record.annotations["molecule_type"] = "DNA"
    alignment = load_alignment(saved(format(theirs, form)))
    assert (alignment.names, alignment.sequences) == (names, rows)


@pytest.mark.parametrize("reader", [AlignIO, Align])
def test_biopython_objects(reader):
    given = reader.read(io.StringIO(FASTA.replace("cat", "cat Felis")), "fasta")
    alignment = load_alignment(given)
    assert looks_like_alignment(Source.of(given))
    assert (alignment.sequences, alignment.titles) == (ROWS, ("cat Felis", "rat", "human"))
    assert to_fasta(alignment) == FASTA


def test_names_with_spaces(saved):
    paml = load_alignment(saved(f"2 12\nMus 1 a  {A}\nMus 2  {B}\n"))
    fasta = load_alignment(saved(f">Mus 1 a\n{A}\n>Mus 2\n{B}\n"))
    assert paml.names == fasta.names == ("Mus 1 a", "Mus 2")


@pytest.mark.parametrize(
    "text",
    [
        HYPHY,
        FASTA + "(cat{Foreground}:0.1,rat:0.2,human:0.3)",
        SAME["nexus"] + "begin trees; translate 1 rat, 2 'cat', 3 human;\n"
        "tree * one [p=1] = [&U] (2 #1:0.1,1:[&r=1]0.2,3:0.3); end;",
    ],
)
def test_embedded_tree(saved, text):
    topology, _ = match_tree(load_tree(load_alignment(saved(text)).newick), NAMES)
    assert to_newick(topology, NAMES) == "(cat #1:0.1,rat:0.2,human:0.3);"


def test_several_data_sets(saved):
    source = saved(PAML + "\n2 3\nx  ATG\ny  ATC\n")
    assert [each.names for each in read_alignments(source)] == [NAMES, ("x", "y")]
    with pytest.raises(InputError, match="holds 2 alignments"):
        load_alignment(source)


def test_columns_beyond_the_header_are_reported(saved):
    alignment = load_alignment(saved(PAML.replace("3 12", "3 9").replace("N", "C")))
    assert "the rest is not read" in alignment.notes[0]


@pytest.mark.parametrize("form", ["paml", "relaxed", "tabs", "paml, positions"])
def test_a_header_that_leaves_sequences_out_is_an_error(saved, form):
    path = saved(SAME[form].replace("3", "2", 1))
    with pytest.raises(InputError, match="counts 2 sequences, but 'human' follows"):
        load_alignment(path)
    assert read_alignments(Source.of(path), as_codeml=True)[0].names == NAMES[:2]


@pytest.mark.parametrize(
    "text",
    [
        FASTA + ">phylogeny\n(cat,rat,human);\n",
        ">tree\n[&U] (cat,rat,\nhuman);\n" + FASTA,
        FASTA.replace(">rat", ">my tree\n(cat,rat,human)\n>rat"),
        PAML + "(cat,rat,human);\n",
        PAML + "\n1\n(cat,rat,human);\nFrom a paper (1998, 2000).\n",
        PAML + "\n 3 1\n(1,2,3)\n",
        SAME["interleaved"] + "\n(cat,\nrat,human);",
    ],
)
def test_a_tree_among_or_after_the_sequences(saved, text):
    alignment = load_alignment(saved(text))
    assert (alignment.names, alignment.sequences) == (NAMES, ROWS)
    topology, _ = match_tree(load_tree(alignment.newick), NAMES)
    assert to_newick(topology, NAMES) == "(cat,rat,human);"


def test_a_remark_after_the_data_is_no_tree(saved):
    assert load_alignment(saved(PAML + "(Yang 1998, 2000)\n")).newick is None


@pytest.mark.parametrize("gather", [list, tuple, SeqIO.to_dict])
def test_biopython_records(gather):
    records = gather(SeqIO.parse(io.StringIO(FASTA), "fasta"))
    assert looks_like_alignment(Source.of(records))
    assert load_alignment(records).sequences == ROWS


def test_a_list_of_records_is_one_gene(saved):
    records = SeqIO.parse(io.StringIO(FASTA), "fasta")
    [expected], [found] = (fit(given, posterior="neb") for given in (saved(FASTA), records))
    assert found.evidence.lnL == expected.evidence.lnL


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("Universal", 1),
        ("Vertebrate-mtDNA", 2),
        ("Mold-Protozoan-mtDNA", 4),
        ("Echinoderm-mtDNA", 9),
        ("Alt-Yeast-Nuclear", 12),
        ("Flatworm-mtDNA", 14),
        ("flatworm mitochondrial", 9),
        ("Blepharisma-Nuclear", 15),
        ("SR1-and-Gracilibacteria", 25),
        ("Pachysolen-Nuclear", 26),
        ("Cephalodiscidae-mtDNA", 33),
    ],
)
def test_hyphys_names_for_genetic_codes(name, number):
    assert find_code(name).number == number


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FASTA[:-4], "'human' ends at position 9, but 'cat' at 12"),
        (FASTA.replace("rat", "cat"), "2 sequences are named 'cat'"),
        (FASTA.replace(">rat", ">"), "sequence 2 has no name"),
        (FASTA.replace("GNC", "GJC"), "'human' has 'J' at position 5, which is not"),
        (PAML.replace("GNC", "GJC"), "'human' has 'J' at position 5, which is not"),
        (FASTA.replace(A, "..." + A[3:]), "first sequence, 'cat', has '.'"),
        (">a\nMKLVEFPQ\n>b\nMKLVEFPQ\n", "looks like protein"),
        ("2 8\nx  MKLVEFPQ\ny  MKLVEFPQ\n", "looks like protein"),
        (PAML[:-4], "'human' ends after 9 bases"),
        (PAML.replace(B, "AAA" + B), "line 3 does not continue sequence 'rat'"),
        (PAML.replace("3 12", "4 12"), "end after 3 sequences"),
        (PAML.replace("3 12", "3 12 P"), "site patterns"),
        (PAML.replace("3 12", "3 999999999"), "limit is 200,000"),
        (PAML.replace("3 12", "99999999 12"), "limit is 20,000"),
        (HYPHY.replace("NTAX = 3", "NTAX = 4"), "NTAX is 4"),
        (HYPHY[: HYPHY.index(C)], "cut off"),
        (SAME["clustal"][:-4], "'human' ends at position 9"),
        (FASTA.replace("\n>rat", ">rat"), "'cat' runs into the next header"),
        (FASTA.replace(C, "ATG...AAATTT"), "'human' has '.' at position 4, .*a gap or a match"),
        (SAME["clustal"].replace("rat", "cat"), "2 sequences are named 'cat'"),
        ("", "is not an alignment"),
    ],
)
def test_refusals_name_the_cause(saved, text, message):
    with pytest.raises(InputError, match=f"gene.txt: .*{message}"):
        load_alignment(saved(text))


@pytest.mark.parametrize(
    "text", ["3 1\n(a,b,c);\n", "1 1\n2 2\nnote", "site,p\n1,0.2", "{}", PAML + "CODONML (in paml"]
)
def test_other_files_are_not_alignments(saved, text):
    assert not looks_like_alignment(saved(text))


def test_damaged_files_never_give_a_traceback(saved):
    rng = random.Random(2)
    read = 0
    for text in list(SAME.values()) * 60:
        at = rng.randrange(len(text))
        damaged = text[:at] + rng.choice(["", *"\n >;(['0é"]) + text[at + rng.choice([0, 1, 999]) :]
        with contextlib.suppress(InputError):
            alignment = load_alignment(saved(damaged))
            assert len(encode(alignment, find_code(1)).symbols) == len(set(alignment.names))
            read += 1
    assert 0 < read < 60 * len(SAME)


@pytest.mark.parametrize(
    ("data", "tree", "code", "shape"),
    [
        ("abglobin.nuc", "abglobin.trees", 1, (5, 285)),
        ("CladeModelCD/ECP_EDN_15.nuc", "CladeModelCD/tree.txt", 1, (15, 161)),
        ("HIVNSsites/HIVenvSweden.txt", "HIVNSsites/HIVenvSweden.trees", 1, (13, 91)),
        ("MHC.Swanson2002MBE/bigmhc.phy", "MHC.Swanson2002MBE/bigmhc.trees", 1, (192, 270)),
        ("MouseLemurs/MouseLemurs.nuc", "MouseLemurs/MouseLemurs.trees", 2, (35, 604)),
        ("lysin/lysin.nuc", "lysin/lysin.trees", 1, (25, 135)),
        ("lysin/lysinYangSwanson2002.nuc", "lysin/lysin.trees", 1, (25, 134)),
        ("lysozyme/lysozymeLarge.nuc", "lysozyme/lysozymeLarge.trees", 1, (19, 130)),
        ("lysozyme/lysozymeSmall.txt", "lysozyme/lysozymeSmall.trees", 1, (7, 130)),
        ("mtCDNA/mtCDNAmam.nuc", "mtCDNA/mtCDNAmam.trees", 2, (20, 3331)),
        ("mtCDNA/mtCDNApri.nuc", "mtCDNA/mtCDNApri.trees", 2, (7, 3331)),
        ("mtCDNAape/mtCDNAape.txt", "mtCDNAape/mtCDNAape.trees", 2, (6, 3569)),
        ("mtCDNAape/mtCDNA.HC.txt", "mtCDNAape/2s.trees", 2, (2, 3569)),
    ],
)
def test_paml_examples(paml_examples, data, tree, code, shape):
    alignment = load_alignment(paml_examples / data)
    assert encode(alignment, find_code(code)).symbols.shape == shape
    assert match_tree(load_tree(paml_examples / tree), alignment.names)[0].n_tips == shape[0]


def test_real_runs_have_a_tip_for_each_sequence(real):
    paths = list((real / "codeml").rglob("alignment.txt"))
    assert paths
    for path in paths:
        alignment = read_alignments(Source.of(path))[0]
        if (tree := path.with_name("tree.txt")).exists():
            topology, _ = match_tree(read_trees(Source.of(tree))[0], alignment.names)
            assert topology.n_tips == len(alignment.names)


def test_plain_files_load_no_slow_library(saved):
    script = (
        "import sys\n"
        "from fdr_plugin.phylo import alignment_files, codes, encoding, export, matching, trees\n"
        "alignment = alignment_files.load_alignment(sys.argv[1])\n"
        "encoding.encode(alignment, codes.find_code(None))\n"
        "matching.match_tree(trees.load_tree('(cat,rat,human);'), alignment.names)\n"
        "print(*{'ete3', 'scipy', 'Bio.AlignIO', 'Bio.SeqIO'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", script, saved(PAML).name]).strip()
