"""The `MLE` block: its rows, from every partition, in the order of the alignment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from fdr_plugin import Floats, InputError, Ints

from .analyses import B_STILL, FEL, FUBAR, SLAC, Analysis
from .document import Document

VIEWER_RATIO = "beta/alpha"
"""The column that Datamonkey's viewer once inserted in FEL's rows, but not in its headers."""

# Their rows end in unnamed values, which would hide the loss of an earlier header.
_PLACE_IN_PADDED_ROWS = {FUBAR: 4, B_STILL: 6}


@dataclass(frozen=True, eq=False)
class SiteTable:
    headers: list[str]
    cells: Floats
    """Sites by columns, with NaN for null."""
    sites: Ints
    """Codon columns from 1, rising."""
    places: list[tuple[str, int]]
    """Each site's partition key, and its row there."""

    def __getitem__(self, header: str) -> Floats:
        return self.cells[:, self.headers.index(header)]


def headers_of(mle: Any) -> list[str]:
    return [str(header[0]) for header in mle["headers"]] if mle else []


def read_site_table(document: Document, mle: Any, analysis: Analysis) -> SiteTable:
    rows = {
        key: part["by-site"]["RESOLVED"] if analysis is SLAC else part
        for key, part in mle["content"].items()
    }
    sites = _site_numbers(document, {key: len(part) for key, part in rows.items()})
    order = np.argsort(sites)
    places = [(key, row) for key, part in rows.items() for row in range(len(part))]
    every_row = [row for part in rows.values() for row in part]
    if bool in set(map(type, chain.from_iterable(every_row))):
        raise _damaged(document.name, "`MLE` has true or false in place of a number")
    cells = np.array(every_row, dtype=float)
    headers = _aligned_headers(document.name, headers_of(mle), cells.shape[1], analysis)
    return SiteTable(headers, cells[order], sites[order], [places[index] for index in order])


def _site_numbers(document: Document, row_counts: dict[str, int]) -> Ints:
    partitions = document.get("data partitions")
    if not partitions and len(row_counts) == 1:
        return np.arange(1, sum(row_counts.values()) + 1)
    if set(partitions or ()) != set(row_counts):
        raise _damaged(document.name, "`MLE` and `data partitions` list different partitions")
    sites: list[int] = []
    for key, count in row_counts.items():
        coverage = np.ravel(partitions[key]["coverage"]).tolist()
        if len(coverage) != count:
            cause = f"partition {key} covers {len(coverage)} codons but has {count} rows"
            raise _damaged(document.name, cause)
        sites += coverage
    if len(set(sites)) < len(sites) or any(site < 0 or site % 1 for site in sites):
        raise _damaged(document.name, "`data partitions` does not give each row its own codon")
    return np.array(sites, dtype=np.intp) + 1


def _aligned_headers(name: str, headers: Sequence[str], width: int, found: Analysis) -> list[str]:
    surplus = width - len(headers)
    is_padded = surplus > 0 and headers.index(found.column) == _PLACE_IN_PADDED_ROWS.get(found)
    if surplus == 0 or is_padded:
        return list(headers)
    if surplus == 1 and found is FEL:
        return [*headers[:2], VIEWER_RATIO, *headers[2:]]
    raise _damaged(name, f"`MLE` has {len(headers)} headers but {width} values a row")


def _damaged(name: str, cause: str) -> InputError:
    return InputError(f"{name}: {cause}. Use the file as HyPhy wrote it.")
