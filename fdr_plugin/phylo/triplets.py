"""Sequences cut into triplets of letters, and what each triplet may be."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..codon.genetic_code import ALL_CODONS, BASES, IUPAC, GeneticCode
from ..core.arrays import Bools, Ints

_LETTERS = "".join(IUPAC)
_SHAPE = (len(_LETTERS),) * 3
_INDEX_OF_LETTER = bytes.maketrans(_LETTERS.encode(), bytes(range(len(_LETTERS))))
_LETTER_FITS = np.array([[base in bases for base in BASES] for bases in IUPAC.values()])


@dataclass(frozen=True, eq=False)
class Triplets:
    kinds: Ints
    """Sequences x sites: an index into the distinct triplets."""
    spellings: list[str]
    fits: Bools
    """Distinct triplets x all 64 codons."""

    @classmethod
    def of(cls, sequences: Sequence[str], start: int = 0) -> Triplets:
        """Read whole triplets from base `start` on."""
        n_sites = max(len(sequences[0]) - start, 0) // 3
        text = "".join(sequence[start : start + 3 * n_sites] for sequence in sequences)
        letters = np.frombuffer(text.encode().translate(_INDEX_OF_LETTER), np.uint8)
        numbers = np.ravel_multi_index(tuple(letters.reshape(-1, 3).T), _SHAPE)
        seen = np.bincount(numbers) > 0
        distinct = np.transpose(np.unravel_index(np.flatnonzero(seen), _SHAPE))
        spellings = ["".join(_LETTERS[i] for i in triplet) for triplet in distinct.tolist()]
        fits = np.einsum("ni,nj,nk->nijk", *_LETTER_FITS[distinct.T]).reshape(-1, 64)
        # The bases beside a frameshift have no known place in the codon.
        fits[["!" in spelling for spelling in spellings]] = True
        kinds = (np.cumsum(seen) - 1)[numbers].reshape(len(sequences), n_sites)
        return cls(kinds, spellings, fits)

    @property
    def unknown(self) -> Bools:
        return np.asarray(self.fits.all(axis=1))

    def sense_fits(self, code: GeneticCode) -> Bools:
        return self.fits[:, [ALL_CODONS.index(codon) for codon in code.codons]]

    def stops(self, code: GeneticCode) -> Bools:
        """Which distinct triplets can only be stop codons."""
        return np.asarray(~self.sense_fits(code).any(axis=1))

    def internal(self) -> Bools:
        """Sequences x sites: whether something known comes later in that sequence."""
        known = ~self.unknown[self.kinds]
        later = np.zeros_like(known)
        later[:, :-1] = np.logical_or.accumulate(known[:, :0:-1], axis=1)[:, ::-1]
        return later

    def internal_stops(self, code: GeneticCode) -> Bools:
        return self.stops(code)[self.kinds] & self.internal()
