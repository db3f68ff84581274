"""The codon rate matrix, as a function of kappa and omega."""

import numpy as np

from ..core.arrays import Bools, Floats
from .frequencies import CodonFrequencies, base_products, codon_bases
from .genetic_code import GeneticCode

# codeml's floor on a codon's frequency when it derives a fitness from it.
_LEAST_FREQUENCY = 1e-6


class RateMatrix:
    """Unscaled rates: the sum of four parts, weighted 1, kappa, omega and kappa x omega."""

    def __init__(self, code: GeneticCode, frequencies: CodonFrequencies) -> None:
        bases = codon_bases(code)
        differs = bases[:, None] != bases[None, :]
        place = differs.argmax(axis=2)
        states = np.arange(len(bases))
        old, new = bases[states[:, None], place], bases[states[None, :], place]
        if frequencies.scheme.endswith("MG"):
            rates = frequencies.bases[place, new]
        elif frequencies.scheme.startswith("FMutSel"):
            rates = frequencies.bases[place, new] * _fixation_factors(code, frequencies)
        else:
            rates = frequencies.codons[None, :]
        rates = rates * (differs.sum(axis=2) == 1)

        amino_acids = np.array(list(code.amino_acids))
        replaces = amino_acids[:, None] != amino_acids[None, :]
        transition = old // 2 == new // 2
        parts = np.array(
            [rates * (2 * replaces + transition == part) for part in range(4)], dtype=float
        )
        leaving = parts.sum(axis=2)
        parts[:, states, states] = -leaving
        self.equilibrium = frequencies.codons
        self._parts = parts.reshape(4, -1)
        flows = leaving @ frequencies.codons
        # Where a gene has one codon only, nothing flows, and any unit of time will do.
        self._flows: Floats = flows + (1e-12 if flows.any() else 1)

    def generator(self, kappa: float, omega: float | Floats) -> Floats:
        """One matrix for each omega."""
        size = len(self.equilibrium)
        silent, replacing = np.dot([1, kappa], self._parts.reshape(2, 2, -1)).reshape(2, size, size)
        return silent + np.multiply.outer(omega, replacing)

    def islands(self) -> Bools:
        """Islands x codons: the sets of codons within which changes can lead from any to any."""
        present = self.equilibrium > 0
        reach = (self.generator(1, 1) > 0) & present | np.diag(present)
        while not np.array_equal(further := reach @ reach, reach):
            reach = further
        islands: Bools = reach[present & (reach.argmax(axis=1) == np.arange(len(reach)))]
        return islands

    def flows(self, kappa: float, omega: float) -> Floats:
        """Changes per codon in unit time, at equilibrium, from each of the four parts."""
        return self._flows * (1, kappa, omega, kappa * omega)

    def times(
        self, lengths: Floats, foreground: Bools, kappa: float, mean_omegas: Floats
    ) -> Floats:
        """Lengths in changes per codon, averaged over classes, as time under these rates."""
        background, marked = (self.flows(kappa, omega).sum() for omega in mean_omegas)
        return lengths / np.where(foreground, marked, background)

    def slopes(self, kappa: float, omegas: Floats, by_entry: Floats) -> tuple[float, Floats]:
        """Turn a gradient by the generators' entries into slopes by kappa and by each omega."""
        by_part = (self._parts @ by_entry.reshape(omegas.size, -1).T).reshape(4, *omegas.shape)
        return float((by_part[1] + omegas * by_part[3]).sum()), by_part[2] + kappa * by_part[3]


def _fixation_factors(code: GeneticCode, frequencies: CodonFrequencies) -> Floats:
    """s / (1 - exp(-s)) for the gain s in fitness, and no flow into a codon that never occurs."""
    floored = np.maximum(frequencies.codons, _LEAST_FREQUENCY)
    fitness = np.log(floored / base_products(code, frequencies.bases))
    gain = fitness[None, :] - fitness[:, None]
    factors = np.divide(gain, -np.expm1(-gain), out=np.ones_like(gain), where=gain != 0)
    return factors * (frequencies.codons / floored)
