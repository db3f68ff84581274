"""The adapter for codeml: a run's folder, its rst or its main file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.hookspecs import Adapter, hookimpl
from fdr_plugin.io.source import Source

from .files import folder_of, kind_of

if TYPE_CHECKING:
    from fdr_plugin.codon.fitted import FittedModel
    from fdr_plugin.codon.genetic_code import GeneticCode
    from fdr_plugin.phylo.alignment import Alignment

    from .records import Fit, Run


def recognises(source: Source, options: Options) -> bool:
    if source.is_folder:
        folder = folder_of(source)
        return bool(folder.files("main") or folder.files("rst"))
    return kind_of(source) in ("main", "rst")


def read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    from .runs import find_runs

    return read_runs(find_runs(sources), options)


def _subfolders(source: Source) -> list[Source]:
    inside = source.path.glob("[!.]*/") if source.path and source.is_folder else ()
    return [Source.of(path) for path in sorted(inside)]


def _holds_runs(source: Source, options: Options) -> bool:
    return any(recognises(folder, options) for folder in _subfolders(source))


def _read_subfolders(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    folders = [folder for source in sources for folder in _subfolders(source)]
    is_run = {folder: recognises(folder, options) for folder in folders}
    first, *rest = read([folder for folder in folders if is_run[folder]], options)
    others = [folder.name for folder in folders if not is_run[folder]]
    notes = [f"Left out, as they hold no codeml output: {', '.join(others)}."] if others else []
    return [replace(first, notes=(*first.notes, *notes)), *rest]


def read_runs(runs: Sequence[Run], options: Options) -> list[SiteEvidence]:
    if options.refit_input:
        from .refit import refit_runs

        return refit_runs(runs, options)
    from .evidence import evidence_of_runs

    return evidence_of_runs(runs, options)


def _fit_behind(evidence: SiteEvidence) -> Fit | None:
    from .records import Fit

    return evidence.origin if isinstance(evidence.origin, Fit) else None


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="codeml",
            description="codeml output: a run's folder, its rst or its main file",
            recognises=recognises,
            read=read,
            priority=30,
        ),
        Adapter(
            name="codeml-folders",
            description="a folder whose subfolders are codeml runs",
            recognises=_holds_runs,
            read=_read_subfolders,
            priority=-20,  # A folder's own files come first, whatever their kind.
        ),
    ]


@hookimpl
def fdr_alignment(evidence: SiteEvidence, options: Options) -> Alignment | None:
    if (fit := _fit_behind(evidence)) is None:
        return None
    from .columns import users_alignment

    return users_alignment(fit, options)


@hookimpl
def fdr_fitted_model(evidence: SiteEvidence, options: Options) -> FittedModel | None:
    if (fit := _fit_behind(evidence)) is None:
        return None
    from .fitted import rebuild

    return rebuild(fit, options)


@hookimpl
def fdr_genetic_code(evidence: SiteEvidence, options: Options) -> GeneticCode | None:
    if (fit := _fit_behind(evidence)) is None:
        return None
    from .codes import code_of

    return code_of(fit.data, options)
