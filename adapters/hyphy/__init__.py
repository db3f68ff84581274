"""HyPhy's JSON results."""

from collections.abc import Sequence

from fdr_plugin import Adapter, Options, SiteEvidence, SiteLists, Source, Writer, hookimpl

from . import gard
from .files import result_files
lazy from .reader import read_results
lazy from .writer import render_hyphy

_TAGS = (
    "fubar", "fubar-inv", "b-still", "fel", "meme", "slac",
    "absrel", "busted", "busteds", "relax", "gard", "fade", "prime", "contrast-fel", "cfel",
)  # fmt: skip


def _recognises(source: Source, options: Options) -> bool:
    is_codeml_run = source.path is not None and source.is_folder and (source.path / "rst").exists()
    return not is_codeml_run and bool(result_files(source))


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    return read_results([file for source in sources for file in result_files(source)], options)


def _render(results: SiteLists) -> str:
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
            options=(),
            endings=("json",),
            tags=_TAGS,
            by_products=r".*\.cache",
            reads_format="hyphy",
        ),
        Adapter(
            name="gard",
            description="GARD's JSON: a tree for each partition, for `fit`",
            recognises=gard.recognises,
            read=gard.refuse,
            read_data=lambda sources, options: [gard.read_data(each, options) for each in sources],
            priority=-1,  # It is no result, so `scan` fits the alignments beside it.
        ),
    ]
