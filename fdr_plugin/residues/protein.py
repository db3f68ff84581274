"""A codon alignment read as amino acids."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..codon.genetic_code import ALL_CODONS, GeneticCode
from ..core.arrays import Bools, Ints
from ..phylo.triplets import Triplets

GAP, UNKNOWN, STOP = "-", "X", "*"


@dataclass(frozen=True, eq=False)
class Protein:
    triplets: Triplets
    letters: NDArray[np.str_]
    """Sequences x columns. The stop that ends a sequence is a gap, as it is no residue."""

    @classmethod
    def of(cls, triplets: Triplets, code: GeneticCode) -> Protein:
        letters = np.array(amino_acids_of(triplets, code))[triplets.kinds]
        letters[(letters == STOP) & ~triplets.internal()] = GAP
        return cls(triplets, letters)

    @property
    def n_columns(self) -> int:
        return int(self.letters.shape[1])

    @property
    def missing(self) -> Bools:
        """Sequences x columns: gaps and wholly unknown codons, which tell a model nothing."""
        return np.asarray(self.triplets.unknown[self.triplets.kinds] | (self.letters == GAP))

    def describe(self, sites: Ints) -> dict[str, list[Any]]:
        """Each site's share of gaps, its amino acids and the artefact that it may be."""
        shares = self.missing[:, sites - 1].mean(axis=0).tolist()
        counts = _counted(self.letters[:, sites - 1])
        return {
            "gap_share": shares,
            "artefact": list(map(_artefact, shares, counts, strict=True)),
            "composition": [" ".join(f"{a}:{n}" for a, n in each) or None for each in counts],
        }

    def number(self, row: int, sites: Ints, offset: int) -> dict[str, list[Any]]:
        """One sequence's residue number and amino acid at each site; None at its gaps."""
        present = self.letters[row] != GAP
        numbers = np.cumsum(present).astype(object) + offset
        columns = {"residue": numbers, "amino_acid": self.letters[row].astype(object)}
        return {
            name: np.where(present, values, np.array(None))[sites - 1].tolist()
            for name, values in columns.items()
        }


def amino_acids_of(triplets: Triplets, code: GeneticCode) -> list[str]:
    """The letter of each distinct triplet."""
    table = dict(zip(code.codons, code.amino_acids, strict=True))
    translated = np.array([table.get(codon, STOP) for codon in ALL_CODONS])
    return [
        _letter(spelling, set(translated[fits].tolist()))
        for spelling, fits in zip(triplets.spellings, triplets.fits, strict=True)
    ]


def _letter(spelling: str, possible: set[str]) -> str:
    if spelling == GAP * 3:
        return GAP
    return possible.pop() if len(possible) == 1 else UNKNOWN


def _counted(letters: NDArray[np.str_]) -> list[list[tuple[str, int]]]:
    """Each column's amino acids, the commonest first."""
    n_columns = letters.shape[1]
    cells = np.ascontiguousarray(letters).view(np.uint32) + 128 * np.arange(n_columns)
    counts = np.bincount(cells.ravel(), minlength=128 * n_columns).reshape(n_columns, 128)
    counts[:, [ord(GAP), ord(UNKNOWN)]] = 0
    columns, codes = np.nonzero(counts)
    found: list[list[tuple[str, int]]] = [[] for _ in range(n_columns)]
    rows = np.c_[columns, codes, counts[columns, codes]]
    for column, code, count in rows[np.argsort(-rows[:, 2], kind="stable")].tolist():
        found[column].append((chr(code), count))
    return found


def _artefact(gap_share: float, counts: list[tuple[str, int]]) -> str | None:
    marks = {
        "mostly gaps": gap_share > 0.5,
        # No single change joins TCN to AGY, so models count a switch as two replacements.
        "all serine": [letter for letter, _ in counts] == ["S"],
    }
    return ", ".join(mark for mark, applies in marks.items() if applies) or None
