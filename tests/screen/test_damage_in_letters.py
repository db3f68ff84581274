"""Stops, gaps and columns that need no model."""

import numpy as np
import pytest
from Bio.Seq import reverse_complement

from fdr_plugin.core.masks import Mask, merged
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import decode, encode
from fdr_plugin.phylo.sequences import build_alignment
from fdr_plugin.screen.damage.letters import frame_breaking_gaps, nearly_empty, partly_read_stops
from tests.verification import dna
from tests.verification.damaged_dna import Case, triplets


def encoded(rows, mask_stops=True):
    names = [f"t{number + 1}" for number in range(len(rows))]
    alignment = build_alignment("gene", names, ["".join(row).replace(" ", "") for row in rows])
    return encode(alignment, find_code(1), mask_stops=mask_stops)


@pytest.fixture
def codons():
    return Case.of(dna.simulate("tests", taxa=10, codons=300, length=1)).codons


def test_masks_that_overlap_or_touch_become_one():
    masks = [Mask("b", 4, 4, "x"), Mask("a", 9, 9, "x"), Mask("a", 4, 4, "x"), Mask("a", 2, 8, "y")]
    assert merged(masks) == (Mask("a", 2, 9, "y"), Mask("b", 4, 4, "x"))


def test_a_mask_hides_its_own_codons_alone():
    data = encoded(["ATG AAA CCC GGG"] * 2).masked([Mask("t2", 2, 3, "x")])
    assert decode(data).sequences == ("ATGAAACCCGGG", "ATG------GGG")


def test_a_few_stops_are_masked_unless_masking_is_off(codons):
    codons[1, 20], codons[4, 20], codons[4, 99] = "TGA", "TGA", "TAR"
    places = [("t2", 21), ("t5", 21), ("t5", 100)]
    assert encoded(codons).masks == tuple(Mask(n, at, at, "stop codon") for n, at in places)
    with pytest.raises(InputError, match="'t2' has the stop codon TGA at codon 21"):
        encoded(codons, mask_stops=False)


def test_many_stops_are_an_error(codons):
    codons[np.arange(30) % 10, np.arange(30) * 9] = ["TAA", "TAG", "TGA"] * 10
    with pytest.raises(InputError, match="first of 30"):
        encoded(codons)


def test_a_stop_that_most_sequences_share_points_to_another_code(codons):
    codons[:7, 50] = "TGA"
    with pytest.raises(InputError, match="Another genetic code"):
        encoded(codons)


def test_stops_among_tryptophans_point_to_another_code(codons):
    codons[:, [10, 50, 90, 130]] = "TGG"
    codons[[0, 2, 2, 7], [10, 50, 90, 130]] = "TGA"
    with pytest.raises(InputError, match="Another genetic code"):
        encoded(codons)


def test_a_few_stops_that_point_to_another_frame_are_an_error():
    start = "CGC CGC CGC " * 100
    rows = [start + "CGC " * n + "TAA " + "CGC " * (5 - n) for n in range(4)]
    with pytest.raises(InputError, match="starts at base 2"):
        encoded(rows)


def test_a_sequence_from_the_other_strand_is_masked_whole(codons):
    codons[3] = triplets(reverse_complement("".join(codons[3])))
    data = encoded(codons)
    assert data.masks == (Mask("t4", 1, 300, "reverse strand"),)
    assert data.known.any(axis=1).sum() == 9
    with pytest.raises(InputError, match="check the strand"):
        encoded([reverse_complement("".join(row)) for row in np.delete(codons, 3, axis=0)])


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("AAA -CC CCC CCC C-- AAA", [(2, 5)]),
        ("AAA C-C CC- CCC C-C AAA", [(2, 5)]),
        ("AAA CC- CCC CCC CCC AAA", [(2, 2)]),
        ("AAA CC- --- CCC CCC AAA", [(2, 2)]),
        ("AAA CC- " + "CCC " * 40 + "C-- AAA", [(2, 2), (43, 43)]),
        ("AAA C-- -CC CCC --- AAA", []),
        ("--A CCC CCC CCC CCC A--", []),
    ],
)
def test_gaps_that_break_the_frame(row, expected):
    whole = row.replace("-", "C")
    masks = merged(frame_breaking_gaps(encoded([whole, row, whole])))
    assert masks == tuple(Mask("t2", *ends, "frame-breaking gap") for ends in expected)


@pytest.mark.parametrize(
    ("ends", "left"),
    [
        (["TAN", "NAA", "TGN", "TAA"], ["---"] * 4),
        (["T--", "TA-", "TAA", "CAA"], ["---", "---", "---", "CAA"]),
        (["TAN", "TAT", "TAC", "TAY"], ["TAN", "TAT", "TAC", "TAY"]),
    ],
)
def test_partly_read_final_stops_are_unknown(ends, left):
    data = encoded([f"ATG TAN {end} ---" for end in ends])
    data = data.masked(partly_read_stops(data))
    assert decode(data).sequences == tuple(f"ATGTAN{end}---" for end in left)


@pytest.mark.parametrize(("sequences", "most"), [(2, 0), (4, 1), (9, 3), (50, 5), (400, 10)])
def test_nearly_empty_columns(sequences, most):
    rows = [["---"] * row + ["AAA"] * (sequences + 1 - row) for row in range(1, sequences + 1)]
    assert np.flatnonzero(nearly_empty(encoded(rows))).tolist() == list(range(most + 1))
