"""One row a site."""

from ..core.results import Results
from .cells import header_of, rows_of


def render_tsv(results: Results) -> str:
    tables = [selection.table() for selection in results]
    names = list(dict.fromkeys(name for table in tables for name in table))
    blocks = [header_of(["gene", "model", *names])]
    for selection, table in zip(results, tables, strict=True):
        evidence, size = selection.evidence, len(selection.selected)
        labels = [evidence.gene] * size, [evidence.model or ""] * size
        blocks.append(rows_of([*labels, *(table.get(name) or [""] * size for name in names)]))
    return b"".join(blocks).decode()
