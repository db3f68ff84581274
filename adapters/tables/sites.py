"""A column of site numbers."""

from dataclasses import replace

import numpy as np

from fdr_plugin import Ints

from .cells import is_number, parse_site
from .columns import ValueColumn
from .coverage import is_hits_only
from .headers import site_rank, words
from .leanings import numbers_in
from .table import Row, Table
from .values import read_values

ROW_NUMBER = "codon (by row)"

_THOUSAND_OR_DECIMALS = (",000", ".000")
_HYPHY_COLUMNS = {"full log l", "log l", "observed ns changes", "total branch length"}
_NOT_FINITE = ("", "inf", "nan", "na", "null")
_STEPS_THAT_SHOW_SORTING = 7


def read_sites(table: Table, column: int) -> Ints:
    return np.array(table.parse(column, parse_site, "a site number"), dtype=np.intp)


def with_rows_numbered(table: Table, value: ValueColumn) -> Table:
    """HyPhy's own tables have one row a codon, in order, and no column that says so."""
    has_sites = any(site_rank(header) is not None for header in table.headers)
    if has_sites or not set(table.plain_headers) & _HYPHY_COLUMNS:
        return table
    if cause := _why_not_one_row_a_codon(table, value):
        raise table.error(
            f"no column of site numbers, and {cause}. Add one headed `site`, or name it with "
            "--site-column."
        )
    width = len(table.headers)
    rows = [Row(row.line, [*row.cells[:width], str(n)]) for n, row in enumerate(table.rows, 1)]
    return replace(table, headers=[*table.headers, ROW_NUMBER], rows=rows)


def _why_not_one_row_a_codon(table: Table, value: ValueColumn) -> str | None:
    if is_hits_only(read_values(table, value, 0).values, value.kind):
        return "the rows may be hits only"
    if (np.diff([row.line for row in table.rows]) > 1).any():
        return "the rows are not one unbroken run"
    for column, header in enumerate(table.headers):
        cells = table.cells(column)
        if not all(is_number(cell) or cell.lower().strip("-") in _NOT_FINITE for cell in cells):
            if not words(header) or (all(cells) and len(set(cells)) > 1):
                return f"{header!r} holds text that may label the rows"
            continue
        with np.errstate(invalid="ignore"):
            steps = np.diff(numbers_in(table, column))
        if not words(header) and any(cells) and (cells[0] not in ("0", "1") or (steps != 1).any()):
            return "the row names skip or change places"
        is_sorted = (steps >= 0).all() or (steps <= 0).all()
        if words(header) and is_sorted and np.count_nonzero(steps) >= _STEPS_THAT_SHOW_SORTING:
            return f"the rows are sorted by {header!r}"
    return None


def without_site_decimals(table: Table, column: int) -> Table:
    """`2,000` is site 2 where every site is written so, as a cell format with three places does."""
    cells = table.cells(column)
    if len(set(cells)) > 1 and all(cell.endswith(_THOUSAND_OR_DECIMALS) for cell in cells):
        return table.with_rows(
            [
                row._replace(cells=[*row.cells[:column], cell[:-4], *row.cells[column + 1 :]])
                for row, cell in zip(table.rows, cells, strict=True)
            ]
        )
    for row, cell in zip(table.rows, cells, strict=True):
        if cell.endswith(_THOUSAND_OR_DECIMALS) and (cell[-4] == "." or len(cells) == 1):
            raise table.error(
                f"site {cell!r} may have decimals or a thousands mark. Write plain digits.", row
            )
    return table
