"""How codons change when bases mutate as bases. docs/robust.md has the equations."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from .alignment import CodonAlignment
from .frequencies import base_products, codon_bases
from .genetic_code import BASES, GeneticCode
from .mixture import SiteClasses

_C, _G = BASES.index("C"), BASES.index("G")
# Codons that were seen count as if this many more had been, made of the same bases.
_UNSEEN_CODONS = 10
# Added to each codon's count and to its expectation, so that chance does not pass for a preference.
_USAGE_DOUBT = 3


@dataclass(frozen=True, eq=False)
class Term:
    """A part of the log of each rate: a coefficient times `loads`, from codons to codons."""

    name: str
    loads: Floats | Ints | Bools
    centre: float
    spread: float
    """Of the coefficient's normal prior."""


class Changes:
    """What happens to the bases between any two codons."""

    def __init__(self, code: GeneticCode) -> None:
        bases = codon_bases(code)
        self.old, self.new = np.broadcast_arrays(bases[:, None], bases[None])
        self.differs = self.old != self.new
        self.count = self.differs.sum(axis=2)
        self.single = self.differs & (self.count == 1)[..., None]
        self.transition = self.single & (self.old // 2 == self.new // 2)
        amino_acids = np.array(list(code.amino_acids))
        self.replaces = amino_acids[:, None] != amino_acids
        self.double = (self.count == 2) & self.differs[..., 1]
        self.triple = (self.count > 1) & ~self.double

    def between(self, first: int, second: int) -> Bools:
        pair = np.isin(self.old, (first, second)) & np.isin(self.new, (first, second))
        return np.asarray((self.single & pair).any(axis=2))

    @property
    def within_cpg(self) -> Bools:
        """Transitions at either base of a CpG that lies within the codon."""
        pairs = (self.old[..., :2] == _C) & (self.old[..., 1:] == _G)
        hit = self.transition[..., :2] | self.transition[..., 1:]
        return np.asarray((pairs & hit).any(axis=2))

    @property
    def across_cpg(self) -> Bools:
        """The transitions that a C before the codon would put in a CpG, and a G after it."""
        hit = self.transition & (self.old == (_G, -1, _C))
        return np.array([hit[..., 0], hit[..., 2]])


def terms_for(changes: Changes, code: GeneticCode, counts: Floats) -> list[Term]:
    by_position = _base_shares(code, counts)
    shares = by_position.mean(axis=0)
    commonness = np.log(base_products(code, by_position))
    commonness -= np.average(commonness, weights=np.exp(commonness))
    # How much commoner a codon is than its bases make it, among its synonyms.
    plain, synonyms = base_products(code, np.tile(shares, (3, 1))), ~changes.replaces
    expected = plain * (synonyms @ counts) / (synonyms @ plain)
    usage = np.log((counts + _USAGE_DOUBT) / (expected + _USAGE_DOUBT))
    return [
        Term("transition", changes.transition.any(axis=2), 1, 1.5),
        *(
            Term(f"{BASES[first]}-{BASES[second]}", changes.between(first, second), 0, 0.4)
            for first, second in combinations(range(4), 2)
        ),
        *(
            Term(f"to {base}", (changes.differs & (changes.new == at)).sum(axis=2), centre, 0.4)
            for at, (base, centre) in enumerate(zip(BASES, np.log(4 * shares), strict=True))
        ),
        Term("CpG", changes.within_cpg, 0.5, 1.2),
        Term("double", changes.double, np.log(0.01), 0.7),
        Term("triple", changes.triple, np.log(0.001), 0.7),
        # As in Goldman and Yang's model, codons made of common bases may change faster.
        Term("common codons", (commonness + commonness[:, None]) / 2, 0, 0.5),
        Term("codon usage", (usage - usage[:, None]) / 2, 0.5, 0.7),
    ]


def _base_shares(code: GeneticCode, counts: Floats) -> Floats:
    """Codon position x TCAG."""
    bases = np.array([np.bincount(each, counts, 4) + 1 for each in codon_bases(code).T])
    return np.asarray(bases / bases.sum(axis=1, keepdims=True))


class Terms:
    """The terms of a gene's process, stacked, and the codon frequencies at its root."""

    def __init__(self, data: CodonAlignment) -> None:
        counts = np.bincount(data.symbols.ravel(), minlength=data.gap)[: data.gap] / len(data.names)
        smooth = base_products(data.code, _base_shares(data.code, counts))
        self.root: Floats = counts + _UNSEEN_CODONS * smooth / smooth.sum()
        self.root /= self.root.sum()
        self.changes = Changes(data.code)
        terms = terms_for(self.changes, data.code, counts)
        self.names = [term.name for term in terms]
        self.loads = np.array([term.loads.ravel() for term in terms], dtype=float)
        self.centres = np.array([term.centre for term in terms])
        self.spreads = np.array([term.spread for term in terms])


@dataclass(frozen=True, eq=False)
class Process:
    terms: Terms
    coefficients: Floats

    @property
    def root(self) -> Floats:
        return self.terms.root

    def factor(self, name: str) -> float:
        """What the named term multiplies a rate by."""
        return float(np.exp(self.coefficients[self.terms.names.index(name)]))

    def holding(self, coefficients: Mapping[str, float]) -> Process:
        pairs = zip(self.terms.names, self.coefficients, strict=True)
        return Process(self.terms, np.array([coefficients.get(*pair) for pair in pairs]))

    @cached_property
    def neutral(self) -> Floats:
        """The rate of each change without selection. They add up to one a codon in unit time."""
        changes = self.terms.changes
        rates = np.exp(self.coefficients @ self.terms.loads).reshape(changes.count.shape)
        rates *= changes.count > 0
        return np.asarray(rates / (self.root @ rates).sum())

    def flow(self, kind: Bools) -> float:
        """The share of neutral changes that are of a kind."""
        return float((self.root @ (self.neutral * kind)).sum())

    def generators(
        self, synonymous: Floats, nonsynonymous: Floats, cpg_neighbours: Floats | None = None
    ) -> Floats:
        """One rate matrix for each pair of rates, which are relative to the neutral rate.

        `cpg_neighbours` are the chances that the base before the codon is C, and that after it G.
        """
        changes, rates = self.terms.changes, self.neutral
        if cpg_neighbours is not None:
            exposed = np.tensordot(cpg_neighbours, changes.across_cpg, 1)
            rates = rates * (1 + (self.factor("CpG") - 1) * exposed)
        parts = np.array([rates * ~changes.replaces, rates * changes.replaces])
        parts -= parts.sum(axis=2)[..., None] * np.eye(len(rates))
        return np.tensordot(np.stack(np.broadcast_arrays(synonymous, nonsynonymous), -1), parts, 1)

    def of_classes(self, classes: SiteClasses) -> Floats:
        """With their background omegas."""
        return self.generators(classes.rates, classes.rates * classes.omegas[:, 0])
