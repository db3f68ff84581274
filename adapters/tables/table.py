"""A header and its rows, wherever they came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fdr_plugin import InputError

from .headers import plain


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headers: list[str]
    rows: Sequence[Row]
    """Each has at least as many cells as there are headers."""
    title: str = ""
    """The file's name, the sheet's, and any text above the header."""
    is_hits_only: bool = False
    is_resampled: bool = False

    @cached_property
    def plain_headers(self) -> list[str]:
        return [plain(header) for header in self.headers]

    def find(self, *plain_names: str) -> int | None:
        """The column with the first of these names that the table has."""
        names = self.plain_headers
        return next((names.index(name) for name in plain_names if name in names), None)

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def parse[T](self, column: int, parser: Callable[[str], T], expected: str) -> list[T]:
        parsed = []
        for row in self.rows:
            try:
                parsed.append(parser(row.cells[column]))
            except ValueError:
                found = f"{self.headers[column]!r} holds {row.cells[column][:40]!r}"
                raise self.error(f"{found}, not {expected}. Correct that cell.", row) from None
        return parsed

    def with_rows(self, rows: Sequence[Row]) -> Table:
        return replace(self, rows=rows)

    def listing(self, columns: Sequence[int]) -> str:
        names = ", ".join(repr(self.headers[column][:60]) for column in columns[:15])
        return names + (", ..." if columns[15:] else "")

    def error(self, message: str, row: Row | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {row.line}' if row else ''}: {message}")
