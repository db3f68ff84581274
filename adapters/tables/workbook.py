"""The tables in an xlsx workbook."""

from collections.abc import Iterator
from pathlib import PurePath

from fdr_plugin import Options, Source, read_sheets

from .layout import delimited_table, header_index, tidy, titled
from .table import Row, Table


def workbook_tables(source: Source, options: Options) -> Iterator[tuple[str, Table]]:
    """Each sheet that has a table, with its title."""
    for title, numbered in read_sheets(source).items():
        rows = tidy(Row(*row) for row in numbered)
        start = header_index(rows, options)
        if start is not None:
            name = f"{source.name}, sheet {title}"
            table = delimited_table(name, rows[start:], has_fixed_cells=True)
            yield title, titled(table, f"{PurePath(source.name).name} {title}", rows[:start])
