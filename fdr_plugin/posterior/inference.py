"""What computing a posterior gives to the later stages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats, Ints

if TYPE_CHECKING:
    from numpy.random import Generator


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


@dataclass(frozen=True, eq=False)
class GeneSummary:
    """All that a study needs of one gene."""

    support: Floats
    """The probability of each kind of gene, before any other gene is seen."""
    positive: NDArray[np.float32]
    """Kinds x sites: the probability of positive selection, were the gene of that kind."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Inference:
    sites: Ints
    """The alignment column of each value here, from 1 and rising."""
    positive: Floats
    positive_share: float
    """The expected share of positive sites."""
    columns: Mapping[str, Floats]
    breakpoints: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    summary: Mapping[str, str] = field(default_factory=dict)
    """Labelled lines for the text view."""
    methods: tuple[str, ...] = ()
    """Sentences that take the place of the posterior's usual one."""
    record: Mapping[str, Any] | None = None
    """JSON-ready, and saved in `details` under the posterior's name."""
    study: Callable[[], GeneSummary] | None = None
    sampler: Callable[[bool], Sampler] | None = None
    """Takes whether to estimate the model again on each replicate."""
