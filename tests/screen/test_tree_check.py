import numpy as np
import pytest

from fdr_plugin.codon.segments import Segment
from fdr_plugin.errors import InputError
from fdr_plugin.screen import breakpoints
from fdr_plugin.screen.columns import Columns
from fdr_plugin.screen.linkage import linkage_score
from fdr_plugin.screen.trees import check_trees
from tests.screen.screened import checked, encoded, same_splits, topology
from tests.verification import dna


def with_lengths(newick):
    return newick.replace(",", ":0.15,").replace(")", ":0.15)")


TRUE = "(((a,b),(c,d)),((e,f),g),(h,(i,j)));"
OTHER = "(((a,i),(c,d)),((e,f),g),(h,(b,j)));"
STAR = "(a,b,c,d,e,f,g,h,i,j);"


def gene_on(*ranges, **design):
    tree = [(codons, with_lengths(newick)) for codons, newick in ranges]
    return dna.simulate("test", tree=tree, **design).sequences


@pytest.fixture(scope="module")
def clonal():
    return encoded(gene_on((300, TRUE)))


@pytest.fixture(scope="module")
def mosaic():
    return encoded(gene_on((100, TRUE), (120, OTHER), (80, TRUE)))


def test_true_trees_are_left_alone_whatever_the_process():
    kept = []
    for design in dna.DESIGNS:
        for number in range(5):
            gene = dna.simulate("test", design, number, selection=True, selected_omega=10)
            check = checked(encoded(gene.sequences), gene.newick)
            kept.append(not check.notes and not np.isnan(check.segments[0].topology.lengths).any())
    assert np.mean(kept) >= 0.95


@pytest.mark.parametrize("given", [STAR, OTHER, "((a,b,c,d),((e,f),g),(h,(i,j)));"])
def test_a_wrong_or_unresolved_tree_is_replaced(clonal, given):
    check = checked(clonal, given)
    (segment,) = check.segments
    assert same_splits(segment.topology, TRUE, clonal)
    assert f"differs in {check.new_branches} of its branches" in check.notes[0]
    assert "rejected" in check.methods


def test_a_held_tree_stays_with_a_warning(clonal, mosaic):
    check = checked(clonal, STAR, keep_tree=True)
    assert same_splits(check.segments[0].topology, STAR, clonal)
    assert "rejects the tree" in check.notes[0]
    check = checked(mosaic, TRUE, keep_tree=True)
    assert check.breakpoints == ()
    assert "shows recombination" in check.notes[0]
    assert checked(clonal, TRUE, keep_tree=True).notes == ()


def test_convergent_amino_acids_do_not_reject_a_tree():
    sequences = gene_on((60, TRUE))
    for name in sequences:
        sequences[name] += ("AAA" if name in "ae" else "GAA") * 100
    shuffled = np.random.default_rng(1).permutation(160)
    data = encoded(
        {
            name: "".join(np.array(list(bases)).reshape(-1, 3)[shuffled].flat)
            for name, bases in sequences.items()
        }
    )
    assert checked(data, TRUE).notes == ()


def test_the_rooting_and_the_order_of_branches_do_not_matter(mosaic):
    rerooted = "(((j,b),h),((g,(f,e)),((d,c),(i,a))));"
    one, other = checked(mosaic, OTHER), checked(mosaic, rerooted)
    assert one.breakpoints == other.breakpoints
    for first, second in zip(one.segments, other.segments, strict=True):
        assert first.topology.parents.tolist() == second.topology.parents.tolist()


@pytest.mark.parametrize("given", [TRUE, STAR])
def test_each_part_of_a_mosaic_gets_its_tree(mosaic, given):
    check = checked(mosaic, given)
    assert check.breakpoints == pytest.approx((100, 220), abs=8)
    assert np.concatenate([each.columns for each in check.segments]).tolist() == list(range(300))
    for segment, newick in zip(check.segments, [TRUE, OTHER, TRUE], strict=True):
        assert same_splits(segment.topology, newick, mosaic)
    assert "3 segments" in check.notes[0]
    assert check.withheld is None


def test_given_segments_are_each_checked(mosaic):
    first = Segment(np.arange(100), topology(TRUE, mosaic))
    rest = Segment(np.arange(100, 300), topology(OTHER, mosaic))
    check = check_trees(mosaic, [first, rest], keep_tree=False)
    assert check.segments[0] is first
    assert check.breakpoints == (100, pytest.approx(220, abs=8))


def test_the_linkage_score_is_standard_when_order_means_nothing(mosaic):
    columns, rng = Columns.of(mosaic), np.random.default_rng(1)
    assert linkage_score(columns) > 10
    shuffles = (rng.permuted(np.arange(len(columns))) for _ in range(300))
    scores = [linkage_score(Columns(columns.sets[:, each], columns.positions)) for each in shuffles]
    assert (np.mean(scores), np.std(scores)) == pytest.approx((0, 1), abs=0.2)


@pytest.mark.parametrize("rows", [["ATG", "ATC"], ["ATG"] * 5, ["ATG", "ATG", "ATC", "ATC"]])
def test_tiny_genes_keep_their_tree(rows):
    data = encoded(dict(zip("abcde", rows, strict=False)))
    assert checked(data, f"({','.join(data.names)});").notes == ()


def foreground_clades(tree, data):
    marked = (clade for clade, mark in zip(tree.clades, tree.foreground, strict=True) if mark)
    names = ({n for tip, n in enumerate(data.names) if clade >> tip & 1} for clade in marked)
    return {"".join(sorted(min(side, set(data.names) - side, key=len))) for side in names}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("(a,b,c #1,d,e,f,g,h,i,j);", {"c"}),
        ("(((a,i),(c,d)),((e,f) #1,g),(h,(b,j)));", {"ef"}),
        ("(((a,i),(c,d)),((e,g),f) $1,(h,(b,j)));", {"efg", "ef", "e", "f", "g"}),
        ("(((a,c),(b,d)) $1,((e,f),g),(h,(i,j)));", {"abcd", "ab", "cd", "a", "b", "c", "d"}),
    ],
)
def test_the_foreground_moves_to_the_new_tree(clonal, given, expected):
    (segment,) = checked(clonal, given).segments
    assert same_splits(segment.topology, TRUE, clonal)
    assert foreground_clades(segment.topology, clonal) == expected


def test_a_root_that_halves_the_foreground_branch_stays(clonal):
    (segment,) = checked(clonal, "(((e,f),g) #1,(((a,i),(c,d)),(h,(b,j))));").segments
    tree = segment.topology
    (marked,) = np.flatnonzero(tree.foreground)
    assert len(tree.children[-1]) == 2
    assert marked in tree.children[-1]
    assert tree.clades[marked] == sum(1 << clonal.names.index(name) for name in "efg")


def test_a_foreground_that_is_no_clade_is_refused(clonal, mosaic):
    with pytest.raises(InputError, match=r"1 to 300 reject the foreground branch to a, i.*--keep"):
        checked(clonal, OTHER.replace("(a,i)", "(a,i) #1"))
    with pytest.raises(InputError, match="foreground branch to a, b"):
        checked(mosaic, TRUE.replace("(a,b)", "(a,b) #1"))


def test_crossovers_as_close_as_can_be_found_are_dense(mosaic):
    rng = np.random.default_rng(1)
    trees = [(12, dna.Tree.random(12, rng)) for _ in range(15)]
    gene = dna.simulate("test", tree=trees, length=4)
    assert checked(encoded(gene.sequences), gene.newick).dense
    assert not checked(mosaic, TRUE).dense


def test_a_gene_whose_segments_leave_strong_linkage_is_withheld(monkeypatch):
    monkeypatch.setattr(breakpoints, "_WINDOW_COUNTS", (2,))
    rng = np.random.default_rng(1)
    trees = [(20, dna.Tree.random(30, rng)) for _ in range(20)]
    gene = dna.simulate("test", tree=trees, length=4)
    assert "too dense" in checked(encoded(gene.sequences), gene.newick).withheld
