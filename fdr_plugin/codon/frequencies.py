"""Equilibrium codon frequencies under codeml's CodonFreq settings."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..errors import InputError
from .alignment import CodonAlignment
from .genetic_code import BASES, IUPAC, GeneticCode

SCHEMES = ("Fequal", "F1x4", "F3x4", "Fcodon", "F1x4MG", "F3x4MG", "FMutSel0", "FMutSel")
"""In the order of codeml's CodonFreq numbers."""
FITTED_SCHEMES = SCHEMES[:6]

# codeml stops sharing out ambiguous codons after this many rounds, converged or not.
_SHARING_ROUNDS = 20


@dataclass(frozen=True, eq=False)
class CodonFrequencies:
    scheme: str
    codons: Floats
    """The equilibrium frequency of each sense codon."""
    bases: Floats
    """Codon position x TCAG. Only the MG and FMutSel schemes take their mutation rates from it."""


def find_scheme(given: str | int | None) -> str:
    """The scheme that a name or a CodonFreq number stands for; F3x4 by default."""
    wanted = "F3x4" if given is None else str(given)
    for number, scheme in enumerate(FITTED_SCHEMES):
        if wanted.lower() in (str(number), scheme.lower()):
            return scheme
    choices = ", ".join(f"{number} ({scheme})" for number, scheme in enumerate(FITTED_SCHEMES))
    raise InputError(f"codon frequencies {wanted!r} cannot be fitted; --codon-freq takes {choices}")


def codon_bases(code: GeneticCode) -> Ints:
    """Sense codons x 3: each base's place in TCAG."""
    return np.array([[BASES.index(base) for base in codon] for codon in code.codons])


def base_products(code: GeneticCode, bases: Floats) -> Floats:
    """For each sense codon, the product of its bases' frequencies."""
    products: Floats = bases[np.arange(3), codon_bases(code)].prod(axis=1)
    return products


def observed_frequencies(data: CodonAlignment, scheme: str) -> CodonFrequencies:
    """Count frequencies as codeml does. For the FMutSel schemes these are only its inputs."""
    counts = np.bincount(data.symbols.ravel(), minlength=len(data.spellings)).astype(float)
    known = np.arange(len(counts)) < data.gap
    letters = _letter_fits(data.spellings)
    if scheme in ("F3x4", "F3x4MG"):
        bases = np.array([_share_out(counts, letters[:, place], known) for place in range(3)])
    else:
        pooled = _share_out(np.repeat(counts, 3), letters.reshape(-1, 4), np.repeat(known, 3))
        bases = np.tile(pooled, (3, 1))
    if scheme == "Fequal":
        codons = np.ones(data.gap)
    elif scheme in ("Fcodon", "FMutSel0", "FMutSel"):
        codons = _share_out(counts, data.fits, known)
    else:
        codons = base_products(data.code, bases)
    return CodonFrequencies(scheme, codons / codons.sum(), bases)


def _letter_fits(spellings: tuple[str, ...]) -> Bools:
    """Symbols x 3 x TCAG: the bases that each letter may stand for."""
    meanings = [IUPAC[letter] for letter in "".join(spellings)]
    return np.array([[base in meaning for base in BASES] for meaning in meanings]).reshape(-1, 3, 4)


def _share_out(counts: Floats, fits: Bools, known: Bools) -> Floats:
    """Frequencies from counts of symbols, each shared among what it fits."""
    # The floor lets a symbol that fits only unseen states still be shared among them.
    shares: Floats = (counts * known) @ fits + 1e-100
    for _ in range(_SHARING_ROUNDS):
        shares = shares * ((counts / np.maximum(fits @ shares, 1e-300)) @ fits)
    shares[shares < 1e-50] = 0
    return shares / shares.sum()
