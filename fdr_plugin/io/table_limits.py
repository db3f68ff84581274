"""The largest tables that are read."""

from ..errors import InputError

MAX_ROWS = 12_000_000
MAX_CELLS = 150_000_000


def check_table_size(where: str, rows: int, cells: int) -> None:
    for what, count, limit in (("rows", rows, MAX_ROWS), ("cells", cells, MAX_CELLS)):
        if count > limit:
            raise InputError(
                f"{where}: has more than {limit:,} {what}, the limit for a table. "
                "Split it by gene, or drop the columns that are not needed."
            )
