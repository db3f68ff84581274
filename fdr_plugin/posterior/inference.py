"""What computing a posterior gives to the later stages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
lazy from numpy.random import Generator

from ..core.arrays import Bools, Floats, Ints
from ..core.branches import BranchPosterior
from ..core.masks import Mask


class Replicate(NamedTuple):
    """One simulated gene, scored as the real one was."""

    positive: Floats
    positive_share: float
    truth: Bools


class Sampler(Protocol):
    """The bootstrap's source of replicates. It is pickled for workers."""

    @property
    def batch_size(self) -> int:
        """How many replicates are best made at once."""

    def draw(self, count: int, rng: Generator) -> Sequence[Any]:
        """Parameters from their posterior, one set for each replicate."""

    def replicates(self, draws: Sequence[Any], rng: Generator) -> list[Replicate]: ...


class OwnKinds(NamedTuple):
    """The kinds of gene of a branch model. The first has no selection."""

    chances: Floats
    """Their prior."""
    selected: Floats
    """Under each, the probability of selection on a branch that was asked about."""
    branches: tuple[tuple[BranchPosterior, ...], ...] = ()
    """Under each, the same branches and sites."""


@dataclass(frozen=True, eq=False)
class GeneSummary:
    """All that a study needs of one gene."""

    support: Floats
    """The probability of each kind of gene, before any other gene is seen."""
    positive: NDArray[np.float32]
    """Kinds x sites: the probability of positive selection, were the gene of that kind."""
    kinds: OwnKinds | None = None
    """None for the site model's."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Inference:
    sites: Ints
    """The alignment column of each value here, from 1 and rising."""
    positive: Floats
    positive_share: float
    """The expected share of positive sites."""
    columns: Mapping[str, Floats]
    masked: tuple[Mask, ...] = ()
    breakpoints: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    summary: Mapping[str, str] = field(default_factory=dict)
    """Labelled lines for the text view."""
    methods: tuple[str, ...] = ()
    """Sentences that take the place of the posterior's usual one."""
    record: Mapping[str, Any] | None = None
    """JSON-ready, and saved in `details` under the posterior's name."""
    branches: tuple[BranchPosterior, ...] = ()
    study: Callable[[], GeneSummary] | None = None
    sampler: Callable[[bool], Sampler] | None = None
    """Takes whether to estimate the model again on each replicate."""
