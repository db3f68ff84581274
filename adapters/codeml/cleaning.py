"""Repeats what codeml does to an alignment before it fits: masking stops and `cleandata`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fdr_plugin import Bools, Ints
from fdr_plugin.codon.genetic_code import ALL_CODONS, BASES, IUPAC
from fdr_plugin.phylo.alignment import Alignment

AMBIGUOUS = 64
_BASE_NUMBERS = np.full(256, AMBIGUOUS, dtype=np.int16)
_BASE_NUMBERS[list(BASES.encode())] = range(4)
_PAIRS = {letter: bases for letter, bases in IUPAC.items() if len(bases) == 2}


def codon_numbers(alignment: Alignment, amino_acids: str) -> Ints:
    """Sequences x codons, in TCAG order. A stop makes its whole column AMBIGUOUS."""
    numbers, stops = _numbers_and_stops(alignment, amino_acids)
    numbers[:, stops] = AMBIGUOUS
    return numbers


def _numbers_and_stops(alignment: Alignment, amino_acids: str) -> tuple[Ints, Bools]:
    """Every codon's number, and which columns hold a stop."""
    letters = _letters(alignment)
    bases = _BASE_NUMBERS.take(letters)
    numbers = np.minimum(16 * bases[..., 0] + 4 * bases[..., 1] + bases[..., 2], AMBIGUOUS)
    is_stop = np.frombuffer(f"{amino_acids}?".encode(), np.uint8) == ord("*")
    stops, ambiguous = is_stop.take(numbers), numbers == AMBIGUOUS
    if ambiguous.any():
        spellings = letters[ambiguous].view("S3").ravel()
        stops[ambiguous] = np.isin(spellings, _ambiguous_stops(amino_acids))
    return numbers.astype(np.intp), np.asarray(stops.any(axis=0))


def _letters(alignment: Alignment) -> NDArray[np.uint8]:
    """Sequences x codons x 3."""
    letters = np.frombuffer("".join(alignment.sequences).encode("ascii", "replace"), np.uint8)
    return letters.reshape(len(alignment.sequences), -1, 3)


@cache
def _ambiguous_stops(amino_acids: str) -> list[bytes]:
    """Codons such as TAR, which can only be stops."""
    stops = {codon for codon, letter in zip(ALL_CODONS, amino_acids, strict=True) if letter == "*"}
    return [
        (stop[:at] + symbol + stop[at + 1 :]).encode()
        for stop, at, (symbol, pair) in product(stops, range(3), _PAIRS.items())
        if {stop[:at] + base + stop[at + 1 :] for base in pair} <= stops
    ]


def as_analysed(alignment: Alignment, amino_acids: str, columns: Sequence[int]) -> Alignment:
    """Only `columns` (from 1), with the codons unknown in those that hold a stop."""
    stops = _numbers_and_stops(alignment, amino_acids)[1].tolist()

    def codon(sequence: str, column: int) -> str:
        letters = sequence[3 * column - 3 : 3 * column]
        return "NNN" if stops[column - 1] and letters != "---" else letters

    sequences = tuple("".join(codon(row, at) for at in columns) for row in alignment.sequences)
    return replace(alignment, sequences=sequences)
