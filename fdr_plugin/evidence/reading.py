"""What an input can supply beyond its site values."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..codon.segments import Segment
from ..core.arrays import Floats, Ints
from ..errors import Unavailable
from ..options import DataOptions, Options, changed
lazy from ..codon.alignment import CodonAlignment
lazy from ..codon.fitted import FittedModel
lazy from ..codon.genetic_code import GeneticCode
lazy from ..codon.topology import Topology
lazy from ..phylo.alignment import Alignment


class GeneData(NamedTuple):
    """Every column of the user's alignment, and the tree, with no model."""

    alignment: Alignment
    codons: CodonAlignment
    topology: Topology
    partitions: tuple[Segment, ...] = ()
    """Where the user gave several trees. `topology` is then that of the longest."""

    @property
    def segments(self) -> tuple[Segment, ...]:
        return self.partitions or (Segment(np.arange(self.codons.n_sites), self.topology),)


class FitInput(NamedTuple):
    """One gene for `fit`. An adapter puts what its input says, such as a tree, in `options`."""

    gene: str
    source: str
    alignment: Alignment
    options: Options
    notes: tuple[str, ...] = ()
    tabled: tuple[str, ...] = ()
    """The models for which this fit gives the rows of a model table."""


class RateGrid(NamedTuple):
    """Another program's site likelihoods over synonymous and nonsynonymous rates."""

    alpha: Floats
    beta: Floats
    likelihoods: Floats
    """Sites by grid points; each row up to its own factor."""
    sites: Ints


class Composition(NamedTuple):
    """What an input without its sequences says of them, by which another alignment shows."""

    n_sequences: int | None = None
    bases: Floats | None = None
    """The shares of A, C, G and T."""


@dataclass(kw_only=True, eq=False)
class Reading:
    """An adapter overrides what its input has. Each part is made when first asked for, and once."""

    name: str = "the input"
    options: Options = field(default_factory=Options)
    robust_by_default: bool = False
    takes_foreground: bool = True
    remedy: str = "For a robust list, give the alignment to `fdr-plugin fit`."
    """What to supply, should the robust posterior be out of reach."""

    @cached_property
    def alignment(self) -> Alignment | None:
        """As the user gave it."""
        return None

    @cached_property
    def code(self) -> GeneticCode | None:
        """Where the input records it, and so has checked its sequences."""
        return None

    @cached_property
    def columns(self) -> Ints | None:
        """The alignment column of every site analysed, listed or not, in the source's order."""
        return None

    @cached_property
    def composition(self) -> Composition:
        return Composition()

    @cached_property
    def grid(self) -> RateGrid | None:
        return None

    @cached_property
    def data(self) -> GeneData:
        raise Unavailable(f"{self.name}: does not hold its alignment and tree; run `fit` on them")

    @cached_property
    def model(self) -> FittedModel:
        raise Unavailable(
            f"{self.name}: this needs a fitted codon model and its data, which the input does not "
            "hold. Run `fdr-plugin fit` on the alignment, or give `select` a codeml run itself, "
            "with its alignment and tree, or the JSON of an earlier `fit`."
        )

    @property
    def is_episodic(self) -> bool:
        """Whether it asks on which branches there is selection."""
        return False

    @property
    def has_partitions(self) -> bool:
        """Whether parts of the gene came with trees of their own."""
        return False

    def given(self, options: DataOptions) -> Self:
        """With any data that a later call adds."""
        added = changed(options, DataOptions)
        return replace(self, options=replace(self.options, **added)) if added else self

    def once[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep what a later stage derives from this reading."""
        derived: dict[Hashable, Any] = vars(self).setdefault("_derived", {})
        if key not in derived:
            derived[key] = compute()
        found: T = derived[key]
        return found
