"""Which of a gene's sites a table lists."""

import shlex

import numpy as np

from fdr_plugin import Floats, Ints, Kind, Options

from .cells import is_number
from .table import Table


def is_whole(sites: Ints) -> bool:
    """Whether the sites run from the first codon, each once and with none left out."""
    first = sites.min()
    return bool(first <= 1 and np.array_equal(np.sort(sites), first + np.arange(len(sites))))


def is_hits_only(values: Floats, kind: Kind) -> bool:
    """Whether the rows could all have passed a cut, even though they are numbered from 1."""
    return not (values < 0.5 if kind == "posterior" else values > 0.1).any()


def first_listings(table: Table, sites: Ints, values: Floats) -> Ints:
    """One row for each site, in site order. A site may recur only with the same value."""
    _, first, owner = np.unique(sites, return_index=True, return_inverse=True)
    earlier = first[owner]
    differs = ~np.isclose(values, values[earlier], rtol=0, atol=0, equal_nan=True)
    if differs.any():
        row = int(differs.argmax())
        column = _column_of_groups(table, sites)
        remedy = (
            f"If {column!r} tells the fits apart, give --gene-column {shlex.quote(column)}."
            if column
            else "Remove one, or tell the fits apart in a column that --gene-column names."
        )
        raise table.error(
            f"site {sites[row]} is listed twice with different values (also on line "
            f"{table.rows[earlier[row]].line}). {remedy}",
            table.rows[row],
        )
    return first


def _column_of_groups(table: Table, sites: Ints) -> str | None:
    """The column with the fewest labels under which no site recurs."""
    sizes = {}
    for column, header in enumerate(table.headers):
        cells = table.cells(column)
        are_labels = all(cell.isdecimal() or not is_number(cell) for cell in set(cells))
        if header and are_labels and len(set(zip(cells, sites, strict=True))) == len(cells):
            sizes[header] = len(set(cells))
    return min(sizes, key=sizes.__getitem__, default=None)


def count_tests(table: Table, sites: Ints, lists_all: bool, options: Options) -> int | None:
    """The gene's number of sites, where the user or the table's numbering gives it."""
    if options.tests is None:
        return len(sites) if lists_all else None
    span = int(np.ptp(sites)) + 1
    if options.tests < span:
        raise table.error(
            f"--tests {options.tests} is too few: sites {sites.min()} to {sites.max()} alone are "
            f"{span}. Give the gene's number of codons; with several genes, the longest's."
        )
    return options.tests
