"""The adapter for codeml: a run's folder, its rst or its main file."""

from collections.abc import Sequence
from dataclasses import replace

from fdr_plugin import Adapter, FitInput, Options, SiteEvidence, Source, hookimpl

from .files import BY_PRODUCTS, is_run_folder, kind_of
from .nesting import holds_runs
lazy from .evidence import evidence_of_runs
lazy from .gathering import gather_runs
lazy from .refit import inputs_of_runs

_OPTIONS = ("tree", "names", "foreground", "null")
_RUN_FILES = ("mlc", "rst", "out", "codeml")


def recognises(source: Source, options: Options) -> bool:
    return is_run_folder(source) if source.is_folder else kind_of(source) in ("main", "rst")


def read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    runs, notes = gather_runs(sources)
    first, *rest = evidence_of_runs(runs, options)
    return [replace(first, notes=(*first.notes, *notes)), *rest]


def read_data(sources: Sequence[Source], options: Options) -> list[FitInput]:
    runs, notes = gather_runs(sources)
    first, *rest = inputs_of_runs(runs, options)
    return [first._replace(notes=(*first.notes, *notes)), *rest]


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="codeml",
            description="codeml output: a run's folder, its rst or its main file",
            recognises=recognises,
            read=read,
            read_data=read_data,
            priority=30,
            options=_OPTIONS,
            endings=_RUN_FILES,
            run_files=_RUN_FILES,
            by_products=BY_PRODUCTS,
        ),
        Adapter(
            name="codeml-folders",
            description="a folder with codeml runs further down",
            recognises=lambda source, options: holds_runs(source),
            read=read,
            read_data=read_data,
            options=_OPTIONS,
            run_files=_RUN_FILES,
            priority=-20,  # A folder's own files come first, whatever their kind.
        ),
    ]
