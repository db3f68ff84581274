"""An alignment as codon states."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Ints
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

    @classmethod
    def of_states(cls, code: GeneticCode, names: tuple[str, ...], states: Ints) -> "CodonAlignment":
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
