"""The bases of an alignment that can tell one tree from another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..codon.alignment import CodonAlignment
from ..codon.frequencies import codon_bases
from ..core.arrays import Bools, Ints

BaseSets = NDArray[np.uint8]
"""Each cell has a bit for every base that it may be."""
BASE_BITS = np.array([1, 2, 4, 8], dtype=np.uint8)


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns in which two bases each occur at least twice."""

    sets: BaseSets
    """Sequences x columns."""
    positions: Ints
    """Each column's place among the bases of the alignment, from 0."""

    @classmethod
    def of(cls, data: CodonAlignment) -> Columns:
        sets = base_sets(data)
        positions = np.flatnonzero((base_counts(sets) > 1).sum(axis=0) > 1)
        return cls(sets.take(positions, axis=1), positions)

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, chosen: slice | Ints) -> Columns:
        return Columns(self.sets[:, chosen], self.positions[chosen])

    def within(self, start: int, stop: int) -> slice:
        """The columns of a range of codons."""
        return slice(*self.positions.searchsorted([3 * start, 3 * stop]).tolist())

    @property
    def codons(self) -> Ints:
        return self.positions // 3

    @property
    def third(self) -> Bools:
        """The third bases of codons, whose changes are mostly synonymous."""
        return np.equal(self.positions % 3, 2)


def base_sets(data: CodonAlignment) -> BaseSets:
    """Sequences x bases."""
    of_codon = BASE_BITS[codon_bases(data.code)]
    of_symbol = np.bitwise_or.reduce(np.where(data.fits[..., None], of_codon, 0), axis=1)
    sets: BaseSets = of_symbol.astype(np.uint8).take(data.symbols, axis=0)
    return sets.reshape(len(data.names), -1)


def base_counts(sets: BaseSets) -> Ints:
    """Bases x columns: how many sequences surely have the base."""
    return np.array([np.count_nonzero(sets == bit, axis=0) for bit in BASE_BITS])
