"""HyPhy's JSON results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.hookspecs import Adapter, Writer, hookimpl
from fdr_plugin.io.source import Source

from .files import result_files

if TYPE_CHECKING:
    from fdr_plugin.core.results import Results
    from fdr_plugin.phylo.alignment import Alignment


def _recognises(source: Source, options: Options) -> bool:
    is_codeml_run = source.path is not None and source.is_folder and (source.path / "rst").exists()
    return not (options.refit_input or is_codeml_run) and bool(result_files(source))


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    return [_read_one(source, options) for source in sources]


def _read_one(source: Source, options: Options) -> SiteEvidence:
    from .reader import in_recorded_family, read_result

    evidence = read_result(source, options)
    if evidence.kind == "posterior" and options.posterior != "reported":
        from .robust import reestimated

        evidence = reestimated(evidence, options)
    return evidence if options.sites is not None else in_recorded_family(evidence)


def _render(results: Results) -> str:
    from .writer import render_hyphy

    return render_hyphy(results)


@hookimpl
def fdr_writers() -> list[Writer]:
    description = "the input HyPhy JSON, with q-values and calls added"
    return [Writer(name="hyphy", description=description, render=_render)]


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="hyphy",
            description="HyPhy JSON: FUBAR, B-STILL, FEL, MEME and SLAC",
            recognises=_recognises,
            read=_read,
            priority=40,
        )
    ]


@hookimpl
def fdr_alignment(evidence: SiteEvidence, options: Options) -> Alignment | None:
    from .alignment import find_alignment

    return find_alignment(evidence, options)
