"""An alignment as codon states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.masks import Mask, merged
from .genetic_code import GeneticCode


@dataclass(frozen=True, eq=False)
class CodonAlignment:
    code: GeneticCode
    names: tuple[str, ...]
    symbols: Ints
    """Sequences x sites. Symbol i below the number of sense codons is `code.codons[i]`."""
    spellings: tuple[str, ...]
    """Each symbol's three letters: the sense codons, then `---`, then the partly known codons."""
    fits: Bools
    """Symbols x sense codons: which codons a symbol may stand for."""
    masks: tuple[Mask, ...] = ()
    """Where codons have been made unknown, and why."""

    @classmethod
    def of_states(cls, code: GeneticCode, names: tuple[str, ...], states: Ints) -> CodonAlignment:
        """From sense codons and gaps alone."""
        size = len(code.codons)
        fits = np.vstack([np.eye(size, dtype=bool), np.ones(size, dtype=bool)])
        return cls(code, names, states, (*code.codons, "---"), fits)

    @property
    def gap(self) -> int:
        """The symbol of a wholly unknown codon."""
        return len(self.code.codons)

    @property
    def n_sites(self) -> int:
        return int(self.symbols.shape[1])

    @property
    def known(self) -> Bools:
        """Sequences x sites: the codons that are at least partly known."""
        return np.not_equal(self.symbols, self.gap)

    @property
    def in_masks(self) -> Bools:
        """The sites at which some sequence is masked."""
        covered = np.zeros(self.n_sites, dtype=bool)
        for mask in self.masks:
            covered[mask.columns] = True
        return covered

    def masked(self, masks: Sequence[Mask]) -> CodonAlignment:
        row_of = {name: row for row, name in enumerate(self.names)}
        symbols = self.symbols.copy()
        for mask in masks:
            symbols[row_of[mask.sequence], mask.columns] = self.gap
        return replace(self, symbols=symbols, masks=merged([*self.masks, *masks]))
