"""The hooks that plugins implement, and the records that they return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pluggy

from .evidence.reading import FitInput
from .evidence.sites import SiteEvidence
from .io.source import Source
from .options import Options
from .selection.method import Method
from .selection.site_list import SiteLists
lazy from .codon.fitted import FittedModel
lazy from .codon.genetic_code import GeneticCode
lazy from .phylo.alignment import Alignment

hookspec = pluggy.HookspecMarker("fdr_plugin")


@dataclass(frozen=True, kw_only=True)
class Adapter:
    """Turns one kind of input into evidence."""

    name: str
    description: str
    recognises: Callable[[Source, Options], bool]
    """Decides by content, and quickly."""
    read: Callable[[Sequence[Source], Options], Sequence[SiteEvidence]]
    """Gets all the inputs that it recognised at once, so that it can pair a fit with its null.

    Adapters that share this function get their inputs together.
    """
    priority: int = 0
    """Adapters are asked from the highest priority down."""
    read_data: Callable[[Sequence[Source], Options], Sequence[FitInput]] | None = None
    """For `fit`, if the input holds sequences."""
    options: tuple[str, ...] | None = None
    """The options about trees, fitting and tables that `read` takes. None stands for all."""
    endings: tuple[str, ...] = ()
    """Of its files, without the dot, by which `scan` finds them and names their genes."""
    tags: tuple[str, ...] = ()
    """Names of analyses that come before those endings, as FEL does in GENE.FEL.json."""
    run_files: tuple[str, ...] = ()
    """The names that its program gives to the results of any gene, so that a folder is a run."""
    by_products: str | None = None
    """A regular expression for the names of its program's scratch files, which are no genes."""
    reads_format: str | None = None
    """The output format that it reads back. Other files that it knows are never overwritten."""


@dataclass(frozen=True, kw_only=True)
class Writer:
    """Turns results into the text of one output format."""

    name: str
    description: str
    render: Callable[[SiteLists], str]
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
