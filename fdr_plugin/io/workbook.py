"""The cells of an xlsx workbook, as text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import repeat
from typing import Any
lazy from zipfile import ZipFile

lazy import openpyxl

from ..errors import InputError
from .source import MAX_BYTES, Source
from .table_limits import check_table_size

Sheets = dict[str, list[tuple[int, list[str]]]]
"""By title: the number and the cells of each row that has any."""

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument.spreadsheet"
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].')


def is_workbook(source: Source) -> bool:
    return _is_other_format(source) or (source.data.startswith(_ZIP) and b"xl/" in source.data)


def _is_other_format(source: Source) -> bool:
    opening = source.data[:100]
    return opening.startswith(_OLD_OFFICE) or (opening[:4] == _ZIP and _OPEN_DOCUMENT in opening)


def table_text(source: Source) -> str:
    """A text file itself, or a workbook's first filled sheet with tabs between its cells."""
    if not is_workbook(source):
        return source.text
    sheets = read_sheets(source).values()
    filled = ({number: cells for number, cells in rows if any(cells)} for rows in sheets)
    rows, text = next(filter(None, filled), {}), io.StringIO()
    width = max(map(len, rows.values()), default=0)
    lines = (rows.get(number, []) for number in range(1, max(rows, default=0) + 1))
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(cells and cells + [""] * (width - len(cells)) for cells in lines)
    return text.getvalue()


def read_sheets(source: Source) -> Sheets:
    if _is_other_format(source):
        raise InputError(
            f"{source.name}: is an xls, ods or password-protected document. Save it as xlsx or CSV."
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sheets(source)
    except InputError, MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            f"{source.name}: not a readable xlsx workbook ({error}). Save it again, or as CSV."
        ) from error


def _sheets(source: Source) -> Sheets:
    has_formulas = any(map(_FORMULA.search, _sheet_xml(source)))
    # openpyxl shows either a formula or its result, so a book with formulas is read twice.
    typed = _rows(source, results=False) if has_formulas else repeat(("", 0, ()))
    sheets: Sheets = {}
    for (title, number, cells), (_, _, as_typed) in zip(
        _rows(source, results=True), typed, strict=False
    ):
        texts = [_shown(cell) for cell in cells]
        for column, (cell, entry) in enumerate(zip(cells, as_typed, strict=False)):
            if entry.data_type == "f" and cell.value is None and cell.data_type != "str":
                texts[column] = "a formula that was never calculated"
        sheets.setdefault(title, []).append((number, texts))
    return sheets


def _sheet_xml(source: Source) -> Iterator[bytes]:
    with ZipFile(io.BytesIO(source.data)) as archive:
        # zipfile never unpacks more than a part's stated size.
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise InputError(
                f"{source.name}: unpacks to more than {MAX_BYTES / 2**30:g} GiB, the limit for "
                "one input. Save the sheet of sites alone."
            )
        yield from (archive.read(name) for name in archive.namelist() if "sheets/" in name)


def _rows(source: Source, *, results: bool) -> Iterator[tuple[str, int, Any]]:
    """The sheet's title, the number and the cells of each row that has any."""
    n_rows = n_cells = 0
    stream = io.BytesIO(source.data)
    with closing(openpyxl.load_workbook(stream, read_only=True, data_only=results)) as book:
        for sheet in book.worksheets:
            # The stated extent reaches to any cell that was ever formatted, or is simply wrong.
            sheet.reset_dimensions()
            for number, cells in enumerate(sheet.iter_rows(), 1):
                n_rows, n_cells = n_rows + 1, n_cells + len(cells)
                check_table_size(source.name, n_rows, n_cells)
                if cells:
                    yield sheet.title, number, cells


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "n" and "%" in _FORMAT_LITERAL.sub("", cell.number_format):
        return f"{Decimal(str(cell.value)).scaleb(2):f}%"
    return str(cell.value)
