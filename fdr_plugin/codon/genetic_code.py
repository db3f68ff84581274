"""Genetic codes, by their NCBI numbers."""

from dataclasses import dataclass
from functools import cache
from itertools import product

lazy from Bio.Data.CodonTable import unambiguous_dna_by_id

BASES = "TCAG"
ALL_CODONS = tuple("".join(letters) for letters in product(BASES, repeat=3))
IUPAC = {
    "T": "T", "C": "C", "A": "A", "G": "G",
    "Y": "TC", "R": "AG", "W": "TA", "S": "CG", "K": "TG", "M": "CA",
    "H": "TCA", "B": "TCG", "D": "TAG", "V": "CAG",
    "N": "TCAG", "?": "TCAG", "-": "TCAG", "!": "TCAG",
}  # fmt: skip
"""The bases that each letter of an Alignment may stand for. `!` is MACSE's frameshift."""
_STANDARD_AMINO_ACIDS = "FFLLSSSSYYCCWLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"


@dataclass(frozen=True)
class GeneticCode:
    number: int
    name: str
    codons: tuple[str, ...]
    """The sense codons, in TCAG order."""
    amino_acids: str


@cache
def genetic_code(number: int = 1) -> GeneticCode:
    if number == 1:  # Biopython's tables take a quarter as long to load as NumPy does.
        sense = tuple(codon for codon in ALL_CODONS if codon not in ("TAA", "TAG", "TGA"))
        return GeneticCode(1, "Standard", sense, _STANDARD_AMINO_ACIDS)
    table = unambiguous_dna_by_id[number]
    codons = tuple(codon for codon in ALL_CODONS if codon in table.forward_table)
    amino_acids = "".join(table.forward_table[codon] for codon in codons)
    return GeneticCode(number, table.names[0], codons, amino_acids)
