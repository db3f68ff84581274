"""The adapter for results that were saved with --format json."""

import re
from collections.abc import Sequence

from fdr_plugin import Adapter, Options, SiteEvidence, Source, hookimpl
lazy from fdr_plugin import read_again, read_saved

_SCHEMA_KEY = re.compile(r'"schema"\s*:')


@hookimpl
def fdr_adapters() -> list[Adapter]:
    return [
        Adapter(
            name="saved",
            description="a result saved with --format json",
            recognises=_recognises,
            read=_read,
            priority=50,
            options=(),
            endings=("json",),
            reads_format="json",
        )
    ]


def _recognises(source: Source, options: Options) -> bool:
    # Keys may have been sorted since, which moves `schema` to the end.
    text = source.text
    return bool(_SCHEMA_KEY.search(text[:400] + text[-400:])) and '"fdr-plugin"' in text


def _read(sources: Sequence[Source], options: Options) -> list[SiteEvidence]:
    return [read_again(evidence, options) for source in sources for evidence in read_saved(source)]
