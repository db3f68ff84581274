"""Tables of posteriors or p-values, as people publish and paste them."""

from collections.abc import Sequence

from fdr_plugin import Adapter, Options, SiteEvidence, Source, hookimpl

lazy from .files import table_files
lazy from .reader import read_tables


def _recognises(source: Source, options: Options) -> bool:
    if source.obj is not None:
        return False
    return bool(table_files(source, options))


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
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
            options=("column", "site_column", "gene_column", "kind", "one_sided"),
            endings=("csv", "tsv", "tab", "xlsx", "res", "txt"),
        )
    ]
