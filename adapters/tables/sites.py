"""A column of site numbers."""

import numpy as np

from fdr_plugin import Ints

from .cells import parse_site
from .table import Table

_THOUSAND_OR_DECIMALS = (",000", ".000")


def read_sites(table: Table, column: int) -> Ints:
    return np.array(table.parse(column, parse_site, "a site number"), dtype=np.intp)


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
