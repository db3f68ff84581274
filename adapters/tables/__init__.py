"""Tables of posteriors or p-values, as people publish and paste them."""

from collections.abc import Sequence

from fdr_plugin.core.evidence import SiteEvidence
from fdr_plugin.core.options import Options
from fdr_plugin.hookspecs import Adapter, hookimpl
from fdr_plugin.io.source import Source


def _recognises(source: Source, options: Options) -> bool:
    if options.refit_input or source.obj is not None:
        return False
    from .files import table_files

    return bool(table_files(source, options))


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    from .reader import read_tables

    return [evidence for source in sources for evidence in read_tables(source, options)]


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="tables",
            description="CSV, TSV, aligned text and xlsx; Datamonkey, SLR and pasted BEB lists",
            recognises=_recognises,
            read=_read,
            priority=-10,
        )
    ]
