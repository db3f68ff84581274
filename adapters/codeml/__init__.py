"""The adapter for codeml: a run's folder, its rst or its main file."""

from collections.abc import Sequence
from dataclasses import replace

from fdr_plugin import Adapter, FitInput, Options, SiteEvidence, Source, hookimpl

from .files import folder_of, kind_of

_OPTIONS = ("tree", "foreground", "null")


def recognises(source: Source, options: Options) -> bool:
    if source.is_folder:
        folder = folder_of(source)
        return bool(folder.files("main") or folder.files("rst"))
    return kind_of(source) in ("main", "rst")


def read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    from .evidence import evidence_of_runs
    from .runs import find_runs

    return evidence_of_runs(find_runs(sources), options)


def read_data(sources: Sequence[Source], options: Options) -> list[FitInput]:
    from .refit import inputs_of_runs
    from .runs import find_runs

    return inputs_of_runs(find_runs(sources), options)


def _subfolders(source: Source) -> list[Source]:
    inside = source.path.glob("[!.]*/") if source.path and source.is_folder else ()
    return [Source.of(path) for path in sorted(inside)]


def _holds_runs(source: Source, options: Options) -> bool:
    return any(recognises(folder, options) for folder in _subfolders(source))


def _runs_under(sources: Sequence[Source], options: Options) -> tuple[list[Source], list[str]]:
    folders = [folder for source in sources for folder in _subfolders(source)]
    is_run = {folder: recognises(folder, options) for folder in folders}
    others = [folder.name for folder in folders if not is_run[folder]]
    notes = [f"Left out, as they hold no codeml output: {', '.join(others)}."] if others else []
    return [folder for folder in folders if is_run[folder]], notes


def _read_subfolders(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    runs, notes = _runs_under(sources, options)
    first, *rest = read(runs, options)
    return [replace(first, notes=(*first.notes, *notes)), *rest]


def _data_of_subfolders(sources: Sequence[Source], options: Options) -> list[FitInput]:
    runs, notes = _runs_under(sources, options)
    first, *rest = read_data(runs, options)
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
            endings=("mlc", "rst", "out", "codeml"),
            run_files=("mlc", "rst", "out", "codeml"),
        ),
        Adapter(
            name="codeml-folders",
            description="a folder whose subfolders are codeml runs",
            recognises=_holds_runs,
            read=_read_subfolders,
            read_data=_data_of_subfolders,
            options=_OPTIONS,
            priority=-20,  # A folder's own files come first, whatever their kind.
        ),
    ]
