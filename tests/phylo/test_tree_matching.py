import contextlib
import io
import random
from types import SimpleNamespace

import numpy as np
import pytest

from fdr_plugin.errors import InputError
from fdr_plugin.phylo.export import to_ete3, to_newick
from fdr_plugin.phylo.matching import match_tree
from fdr_plugin.phylo.newick import quote
from fdr_plugin.phylo.trees import load_tree

CLEAN = "(c:3.0,d:4.0,(a:1.0,b:2.0) #1:5.0);"
SAME = [
    CLEAN,
    " 4  1\n\n((a: 1, b: 2)#1 : 5,\nc:3, d:4e0); // note\n((a,c),b,d);",
    "1\n((1:1,2:2):5 #1,3:3,4:4);\nThe rest (all of it) are notes.",
    "[&U] (('a':1[&x={1,2}],\"b\":2)95/100{Foreground}:5,c{Background}:3,d:[&r=1]4)root:0;",
    "((a:1,b:2)'#1':5,c:3,d #0.25:4)\n",
    "((a #0:1,b #0:2)$1:5,c:3,d:4);\n// end of file\n((a,c),b,d);",
    "((((a:0.5):0.5,b:2) #1:5,c:3,(d:1,x:9):3):7,y:1);",
    "((a:1,b:2) #1:2,(c:3,d:4) #1:3);",
    "#NEXUS\nbegin trees;\ntranslate 1 d, 2 c, 3 b, 4 a;\n"
    "tree t = [&U] ((4:1,3:2)#1:5,2:3,1:4);\nend;",
    f"{CLEAN}\n{CLEAN}",
]


def matched(tree, names="abcd", foreground=(), **options):
    return to_newick(match_tree(load_tree(tree), names, foreground, **options)[0], names)


@pytest.mark.parametrize("text", SAME)
def test_every_form_gives_the_same_topology(text, tmp_path):
    path = tmp_path / "tree.nwk"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert matched(text) == matched(path) == CLEAN


@pytest.mark.parametrize("form", ["gene{}", "gene\t{}", "tree1 = {}", '[1] "{}"'])
def test_a_name_may_stand_before_the_tree(form, tmp_path):
    path = tmp_path / "tree.nwk"
    path.write_text(form.format(CLEAN) + "\nYang (1998, 2000); see (this,that) too")
    assert matched(path) == CLEAN


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("((a:1,b:1):2,c:3);", "abc", "(a:1.0,b:1.0,c:5.0);"),
        ("((a:1,b:1):2,c #1:3);", "abc", "(c #1:3.0,(a:1.0,b:1.0):2.0);"),
        ("((a:1,x:1):2,b:3);", "ab", "(a:3.0,b:3.0);"),
        ("(a,b,c,d:0);", "abcd", "(a,b,c,d:0.0);"),
        ("((a,(b,c)$0)$1,d,e);", "abcde", "(d,e,(a #1,(b,c)) #1);"),
        ("(a#1,b{Test},c{Foreground});", "abc", "(a #1,b,c #1);"),
        ("(a{Test},b{Reference},c);", "abc", "(a #1,b,c);"),
        ("(s#1,s#2#1,c);", ["s#1", "s#2", "c"], "('s#1','s#2' #1,c);"),
        ("(A b,'C d',E_f);", ["A_b", "C_d", "E f"], "(A_b,C_d,'E f');"),
        ("(1:1,2:2,3:3);", ["3", "1", "2"], "(3:3.0,1:1.0,2:2.0);"),
    ],
)
def test_shapes_labels_and_names(text, names, expected):
    assert matched(text, names) == expected


def test_tips_may_use_whole_fasta_headers():
    titles = ["Homo sapiens", "Pan paniscus"]
    assert (
        matched("(Pan:1,Homo_sapiens:2);", ["Homo", "Pan"], titles=titles) == "(Homo:2.0,Pan:1.0);"
    )


@pytest.mark.parametrize("width", [3, 7, 20, 31])
def test_a_tree_that_was_cut_at_a_fixed_width(width):
    tree = "((human:0.125,chimp:0.25)0.98 #1:1.5e-05,'old mouse':12.75,rat:0.5);"
    names = ["human", "chimp", "old mouse", "rat"]
    wrapped = "\n".join(tree[at : at + width] for at in range(0, len(tree), width))
    assert matched(wrapped, names) == matched(tree, names)


@pytest.mark.parametrize("form", ["{}|CD4", "{}_CD4", "{}__CD4__T1.2", "CD4|{}", "x1@{} 2"])
def test_a_species_is_found_within_a_sequences_name(form):
    tips = ["Pan", "Gorilla_gorilla", "Gorilla_gorilla_diehli", "Homo"]
    tree = load_tree("(Homo:4,(Pan:1,Mus:9):0,(Gorilla_gorilla_diehli:3,Gorilla_gorilla:2):5);")
    topology, notes = match_tree(tree, [form.format(tip) for tip in tips], ["Pan"])
    assert topology.lengths[:4].tolist() == [1, 2, 3, 4]
    assert topology.foreground.nonzero()[0].tolist() == [0]
    assert "part of their name: 4" in notes[0]


def test_taxonomy_numbers_are_names_and_not_positions():
    topology, _ = match_tree(load_tree("(9606:1,9598:2,9595:3);"), ["9595|g", "9606|g", "9598|g"])
    assert topology.lengths.tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a|1", "a|2", "b|1"], "'a|1' and 'a|2' both fit the tip 'a'"),
        (["a", "a_2", "b"], "both fit the tip 'a'"),
        (["a|g", "b|g", "c_d"], "fits the tips 'c' and 'd'"),
        (["a|g", "b|g", "cat|g"], "'cat|g' .* is not in the tree"),
    ],
)
def test_a_match_must_be_one_to_one(names, cause):
    with pytest.raises(InputError, match=cause.replace("|", r"\|")):
        match_tree(load_tree("(a,b,c,d);"), names)


@pytest.mark.parametrize(
    "table",
    [
        "s1\tc\ns 2\ta\n",
        ">s1,c\r\n>s_2,a\r\n,\r\nunused,b\r\n",
        "Names in the study\nspecies;gene;sequence\nc;g;s1\na;g;s 2\n",
        "# from the lab book\ns1   c\ns_2  a\n",
    ],
)
def test_a_table_of_names(tmp_path, table):
    (tmp_path / "names").write_text(table)
    tree = load_tree("(a:1,b:2,c:3);", tmp_path / "names")
    assert match_tree(tree, ["s1", "s 2", "b|g"])[0].lengths.tolist() == [3, 1, 2]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("x,a\ny,b\nx,c\n", "line 3: gives 'x' a second tip"),
        ("x,a\ny,a\n", "'x' and 'y' both fit the tip 'a'"),
        ("x,a\ny,bb\n", "no tip 'bb', which --names gives for 'y'. The nearest name is 'b'"),
        ("sequence,tip\nx,\n", "gives no sequence a tip"),
        ("g,x,a\ng,y,b\n", "needs two columns"),
    ],
)
def test_a_faulty_table_of_names(tmp_path, table, cause):
    (tmp_path / "names").write_text(table)
    with pytest.raises(InputError, match=cause):
        match_tree(load_tree("(a,b,c);", tmp_path / "names"), "xyc")


def test_an_ete4_tree():
    """ETE 4 comes only as source that takes minutes to compile, so this has its attributes."""
    kind = type("Tree", (SimpleNamespace,), {"__module__": "ete4.core.tree"})

    def node(name=None, dist=None, children=(), **props):
        return kind(name=name, dist=dist, children=children, props=props)

    clade = node(dist=5, children=[node("a", 1), node("b", 2)], mark="#1")
    assert matched(node(children=[node("c", 3), node("d", 4), clade])) == CLEAN
    assert matched(node(children=[*map(node, "abc")]), "abc") == "(a,b,c);"


def test_changes_are_counted():
    topology, notes = match_tree(load_tree("((a:1,x:1)#1:1,b:-1,c:1,y:1);"), "abc")
    assert to_newick(topology, "abc") == "(a #1:2.0,b:0.0,c:1.0);"
    assert [(note.split()[0], note[-2]) for note in notes] == [
        ("Tips", "2"),
        ("Negative", "1"),
        ("Branches", "1"),
    ]


@pytest.mark.parametrize(
    ("foreground", "expected"),
    [
        (["a", "b"], "(d,e,(c,(a #1,b #1)));"),
        (["a+b"], "(d,e,(c,(a,b) #1));"),
        (["a+c"], "(d,e,(c,(a,b)) #1);"),
        (["clade:a+c"], "(d,e,(c #1,(a #1,b #1) #1) #1);"),
        (["d+e"], "(d,e,(c,(a,b)) #1);"),
        (["clade:d+e"], "(d #1,e #1,(c,(a,b)) #1);"),
    ],
)
def test_foreground_by_name(foreground, expected):
    assert matched("(((a,b),c #1),d,e);", "abcde", foreground) == expected


@pytest.mark.parametrize(
    ("text", "foreground", "message"),
    [
        ("((a,b),c,d);", [], "no branch is foreground"),
        ("((a #1,b),c #2,d);", [], "several classes of branch"),
        ("2\n((a #1,b),c,d);\n((a,b),c #1,d);", [], "differ only in their branch labels"),
        ("((a,b),c,d)$1;", [], "every branch is foreground"),
        ("((a,b),c,d);", ["a+c"], "no one branch leads to a"),
        ("((a,b),c,d);", ["A"], "'A' is not in the alignment. The nearest name is 'a'"),
    ],
)
def test_unclear_foreground_is_refused(text, foreground, message):
    with pytest.raises(InputError, match=message):
        matched(text, foreground=foreground, needs_foreground=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((a,b),c,D);", "'d' .*is not in the tree. The nearest name is 'D'"),
        ("((a,b),c,d,d);", "'d' fits more than one tip"),
        ("((1,2),3,4,5);", "numbered tips"),
        ("((1,2),3,3);", "numbered tips"),
        ("((a,b),c,d);((a,c),b,d);", "2 different trees"),
        ("((a,b),c,d)\n((a,c),b,d)", "2 different trees"),
        ("4 2\n((a,b),c,d); // one\n((a,c),b,d);", "2 different trees"),
        ("4 1\n((a,b),c,d);\n4 1\n((a,c),b,d);", "2 different trees"),
        ("((a,b),c,d);\nsecond = ((a,c),b,d);", "2 different trees"),
        ("((a,b),c,d);\n\ufeff((a,c),b,d);", "2 different trees"),
        ("((a,b),c,d", "bracket still open"),
        ("(a,b),c,d);", "line 1, column 6: .*unexpected ','"),
        ("((a,b)(c,d));", "unexpected"),
        ("((a:0,1,b:0,2),c,d);", "decimal comma"),
        ("((a:x,b),c,d);", "'x' follows a colon"),
        ("((a:1 b:2),c,d);", "unexpected 'b'"),
        ("(nothing)", "holds no tree"),
        (42, "is not a tree"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        matched(text)


def assert_round_trip(topology, names, export):
    again, notes = match_tree(load_tree(export(topology, names)), names)
    assert not notes
    for field in ("parents", "lengths", "foreground"):
        np.testing.assert_array_equal(getattr(again, field), getattr(topology, field))


@pytest.mark.parametrize("export", [to_newick, to_ete3])
def test_random_trees_are_read_back_exactly(export):
    rng = random.Random(3)
    awkward = ["it's", "a b", "a_b", "x", "x #1", "(,):;", "[c]", "é", "2", "1", "{y}", '"q"', "//"]
    for _ in range(200):
        names = rng.sample(awkward, rng.randint(2, len(awkward)))
        parts = [quote(name) for name in rng.sample(names, len(names))]
        while len(parts) > 1:
            size = rng.choice([2, 2, 3])
            joined = [f"{p}{rng.choice(['', ' #1'])}:{rng.random() ** 9}" for p in parts[:size]]
            parts = parts[size:]
            parts.insert(rng.randint(0, len(parts)), f"({','.join(joined)})")
        assert_round_trip(match_tree(load_tree(parts[0]), names)[0], names, export)


@pytest.mark.parametrize("export", [to_newick, to_ete3])
def test_a_ladder_3000_deep(export):
    names = [f"t{i}" for i in range(3001)]
    text = "(" * 3000 + "t0" + "".join(f",{name})" for name in names[1:])
    topology, _ = match_tree(load_tree(text), names, ["clade:t0+t2000"])
    assert (len(topology.parents), topology.foreground.sum()) == (2 * 3001 - 3, 2 * 2001 - 1)
    assert_round_trip(topology, names, export)


def test_library_trees():
    from Bio import Phylo
    from ete3 import EvolTree, Tree

    text = "((a:1,b:2)#1:5,c:3,d:4);"
    assert matched(Tree(text, format=1)) == CLEAN
    assert matched(Phylo.read(io.StringIO(text), "newick")) == CLEAN
    evol = EvolTree("((a,b),c,d);")
    evol.mark_tree([(evol & "c").node_id], marks=["#1"])
    assert matched(evol) == "(c #1,d,(a,b));"


def test_damaged_trees_never_give_a_traceback():
    rng = random.Random(4)
    read = 0
    for text in SAME * 300:
        at = rng.randrange(1, len(text))
        damaged = (
            text[:at] + rng.choice(["", *"\n (),:;[]'#{.0"]) + text[at + rng.choice([0, 1, 99]) :]
        )
        with contextlib.suppress(InputError):
            topology, _ = match_tree(load_tree(damaged), "abcd")
            assert topology.n_tips == 4
            assert (topology.parents > np.arange(len(topology.parents))).all()
            read += 1
    assert 0 < read < 300 * len(SAME)
