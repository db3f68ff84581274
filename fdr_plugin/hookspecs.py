"""The hooks that plugins implement, and the records that they return."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import pluggy

from .core.arrays import Bools, Floats
from .core.evidence import Kind, SiteEvidence
from .core.options import Options
from .io.source import Source

if TYPE_CHECKING:
    from .codon.fitted import FittedModel
    from .codon.genetic_code import GeneticCode
    from .core.results import Results
    from .phylo.alignment import Alignment

hookspec = pluggy.HookspecMarker("fdr_plugin")
hookimpl = pluggy.HookimplMarker("fdr_plugin")

Exactness = Literal["exact", "lower bound", "to rounding"]


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """Turns one kind of input into evidence."""

    name: str
    description: str
    recognises: Callable[[Source, Options], bool]
    """Decides by content, and quickly."""
    read: Callable[[Sequence[Source], Options], Sequence[SiteEvidence]]
    """Gets all the inputs that it recognised at once, so that it can pair a fit with its null."""
    priority: int = 0
    """Adapters are asked from the highest priority down."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Decision:
    """What a method decides about one family of sites."""

    selected: Bools
    q_values: Floats | None = None
    local_fdr: Floats | None = None
    threshold: float | None = None
    threshold_at: Callable[[float], float] | None = None
    """The threshold at any level, where it is not the value of the list's weakest site."""
    exactness: Exactness | None = None
    """Whether fuller input could change the list. By default, exact if every site is there."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON-ready facts particular to the method."""
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Method:
    """Chooses sites from evidence of one kind."""

    name: str
    description: str
    kind: Kind
    decide: Callable[[SiteEvidence, Options], Decision]


@dataclass(frozen=True, kw_only=True)
class Writer:
    """Turns results into the text of one output format."""

    name: str
    description: str
    render: Callable[[Results], str]
    suffixes: tuple[str, ...] = ()
    """Endings of `--output` that choose this format when `--format` is not given."""


@hookspec
def fdr_adapters() -> Sequence[Adapter]:
    """Offer adapters."""
    raise NotImplementedError


@hookspec
def fdr_methods() -> Sequence[Method]:
    """Offer selection methods."""
    raise NotImplementedError


@hookspec
def fdr_writers() -> Sequence[Writer]:
    """Offer output formats."""
    raise NotImplementedError


@hookspec(firstresult=True)
def fdr_fitted_model(evidence: SiteEvidence, options: Options) -> FittedModel | None:
    """Give the model and the data behind evidence that this plugin read; else None."""


@hookspec(firstresult=True)
def fdr_alignment(evidence: SiteEvidence, options: Options) -> Alignment | None:
    """Give the user's alignment behind evidence that this plugin read, if it can be found."""


@hookspec(firstresult=True)
def fdr_genetic_code(evidence: SiteEvidence, options: Options) -> GeneticCode | None:
    """Give the code that the run used, where `fdr_alignment` checks the run's own sequences."""
