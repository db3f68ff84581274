from itertools import product

import pytest
from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Data.IUPACData import ambiguous_dna_values

from fdr_plugin.codon.genetic_code import genetic_code
from fdr_plugin.errors import InputError
from fdr_plugin.phylo.codes import find_code
from fdr_plugin.phylo.encoding import decode, encode
from fdr_plugin.phylo.sequences import build_alignment


def encoded(*rows, code=1):
    names = list("abcdef"[: len(rows)])
    alignment = build_alignment("gene", names, [row.replace(" ", "") for row in rows])
    return encode(alignment, find_code(code))


@pytest.mark.parametrize(
    ("given", "number"),
    [
        (None, 1),
        ("Universal", 1),
        ("2", 2),
        ("vertebrate_mitochondrial", 2),
        ("Invertebrate-mtDNA", 5),
    ],
)
def test_codes_by_name(given, number):
    assert find_code(given).number == number


def test_every_ncbi_code():
    for number, table in unambiguous_dna_by_id.items():
        assert find_code(number).number == find_code(table.names[0]).number == number


@pytest.mark.parametrize("given", [0, 7, "mitochondrial", ""])
def test_unknown_codes(given):
    with pytest.raises(InputError, match="not codeml's icode"):
        find_code(given)


@pytest.mark.parametrize("number", [1, 2])
def test_every_ambiguous_codon_fits_what_biopython_says(number):
    code = find_code(number)
    bases = ambiguous_dna_values | {"-": "TCAG", "?": "TCAG"}
    expected = {
        "".join(letters): set(map("".join, product(*map(bases.get, letters)))) & set(code.codons)
        for letters in product(bases, repeat=3)
    }
    sense = {triplet: fits for triplet, fits in expected.items() if fits}
    result = encoded("".join(sense), "ATG" * len(sense), code=number)
    for symbol, fits in zip(result.symbols[0], sense.values(), strict=True):
        assert {c for c, fit in zip(code.codons, result.fits[symbol], strict=True) if fit} == fits


def test_final_stops_and_unknown_codons_are_gaps_and_partial_ones_keep_their_spelling():
    result = encoded("ATG NNN ?-N TAR", "AT- A!G TGA ---", "ATR TAG NNN ---")
    assert decode(result).sequences == ("ATG---------", "AT----------", "ATR---------")
    assert (result.symbols[:, 1:] == result.gap).all()
    assert result.spellings[result.gap :] == ("---", "ATR", "AT-")


def test_degenerate_alignments_are_kept():
    result = encoded("ATG --- AAA", "ATG --- AAA", "--- --- ---")
    assert decode(result).sequences == ("ATG---AAA", "ATG---AAA", "-" * 9)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["ATG AAA AAA", "ATG TAR AAA"], r"'b' has the stop codon TAR at codon 2 \(base 4\).*NNN"),
        (["ATG TGA AAA"] * 2, r"first of 2.*--code 2 \(Vertebrate Mitochondrial\)"),
        (["C ATG ACT AAA GG"] * 2, "starts at base 2"),
        (["CC ATG ATA AAT GAA CCC"] * 2, "17 bases.*starts at base 3"),
        (["ATG TGA TTA TTA GCT AAC T"] * 2, "--code 2 .*incomplete last codon"),
        (["ATG AAA C"] * 2, "7 bases.*from base 7, is incomplete"),
        (["ATG C AAA CCC", "ATG - AAA CCC"], "'b' has a gap of length 1 at base 4"),
        (["ATG C AAA CC CCC", *["ATG - AAA -- CCC"] * 2], "frame is broken.*'b'.*base 4"),
        (["ATG"], "one sequence"),
        (["---", "NNN"], "only gaps"),
    ],
)
def test_refusals_suggest_the_fix(rows, message):
    with pytest.raises(InputError, match=message):
        encoded(*rows)


def test_the_standard_code_is_biopythons():
    from Bio.Data.CodonTable import standard_dna_table

    code = genetic_code(1)
    assert dict(zip(code.codons, code.amino_acids, strict=True)) == standard_dna_table.forward_table
    assert code.name == standard_dna_table.names[0]
