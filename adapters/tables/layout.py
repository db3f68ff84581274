"""Finding the header and the cells in delimited or space-aligned text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from fdr_plugin import InputError, Options, check_table_size

from . import headers
from .cells import MARKS, is_missing, is_number, is_site
from .table import Row, Table

Splitter = Callable[[Sequence[str]], Iterable[Row]]

_HEADER_WITHIN = 100
_OPENING_LETTERS = 1_000_000
_DELIMITERS = "\t;,|"
_RULE = re.compile(r"[-=:+_\s]*")
_REMARKS = {"result", "note", "notes", "sig", "significance", "stars", "comment", "comments"}


def _delimited(delimiter: str, lines: Sequence[str]) -> Iterator[Row]:
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    return (Row(reader.line_num, cells) for cells in reader)


def _aligned(lines: Sequence[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        # Stars, bounds and percent signs belong to the number beside them.
        joined = re.sub(r"(?<=\d)\s+(?=(\*+|%)(\s|$))|(?<=\s[<>]) (?=\d?[.,]\d|\de-)", "", line)
        cells = re.findall(r'"[^"]*"|\S+', joined)
        yield Row(number, [cell.strip('"') for cell in cells])


def find_splitter(text: str, options: Options) -> Splitter | None:
    """The first way of splitting lines under which the text opens with a table."""
    opening = text[:_OPENING_LETTERS].split("\n", 2 * _HEADER_WITHIN)[: 2 * _HEADER_WITHIN]
    used = [each for each in _DELIMITERS if any(each in line for line in opening)]
    splitters: list[Splitter] = [partial(_delimited, delimiter) for delimiter in used]
    for splitter in (*splitters, _aligned):
        try:
            if header_index(tidy(splitter(opening)), options) is not None:
                return splitter
        except csv.Error:
            continue
    return None


def text_table(name: str, text: str, options: Options) -> Table | None:
    splitter = find_splitter(text, options)
    if splitter is None:
        return None
    check_table_size(name, text.count("\n"), max(map(text.count, _DELIMITERS)))
    lines = text.split("\n")
    try:
        rows = tidy(splitter(lines))
    except csv.Error as error:
        raise InputError(f"{name}: {error}. Look for a quote that is never closed.") from error
    start = header_index(rows, options)
    if start is None:
        return None
    if splitter is _aligned:
        table = _aligned_table(name, lines[rows[start].line - 1], rows[start:])
    else:
        table = delimited_table(name, rows[start:])
        if '"' in text:
            _refuse_swallowed_rows(table)
    return titled(table, PurePath(name).name, rows[:start])


def titled(table: Table, name: str, above: Sequence[Row]) -> Table:
    return replace(table, title=" ".join([name, *(cell for row in above for cell in row.cells)]))


def _refuse_swallowed_rows(table: Table) -> None:
    """A stray quote makes one cell of all the rows up to the next quote."""
    for row in table.rows:
        for line in (line for cell in row.cells if "\n" in cell for line in cell.split("\n")[1:]):
            cells = re.split(f"[{_DELIMITERS}]", line)
            if len(cells) >= len(table.headers) and any(map(is_site, cells)):
                raise table.error(
                    f"a quote that opens above runs over the row {line[:40]!r}. Remove that quote.",
                    row,
                )


def tidy(rows: Iterable[Row]) -> list[Row]:
    """Strip the cells, and drop empty rows and ruled lines."""
    return [
        Row(row.line, [cell.strip() for cell in row.cells])
        for row in rows
        if not _RULE.fullmatch("".join(row.cells))
    ]


def header_index(rows: Sequence[Row], options: Options) -> int | None:
    """The first row that names a column of interest and has numbers right below it."""
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        names = [cell for cell in row.cells if cell]
        if len(names) < 2 or not any(_is_of_interest(name, options) for name in names):
            continue
        below = next((row for row in rows[index + 1 :] if not _is_comment(row)), None)
        heads_data = _is_data(below) if below else _names_sites_and_evidence(names)
        if heads_data and not is_number(names[0]) and not _is_data_like(row):
            return index
    return None


def _names_sites_and_evidence(names: Sequence[str]) -> bool:
    has_sites = any(headers.site_rank(name) in (0, 1) for name in names)
    return has_sites and any(map(headers.stated_kind, names))


def _is_of_interest(name: str, options: Options) -> bool:
    asked = [given.casefold() for given in (options.column, options.site_column) if given]
    return (
        name.casefold() in asked
        or headers.site_rank(name) is not None
        or headers.may_be_evidence(name)
    )


def _is_data(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _is_data_like(row: Row) -> bool:
    return any(is_number(cell) and not is_site(cell) for cell in row.cells)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and not any(map(is_number, row.cells[1:2]))


def _body(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows[1:] if row.cells != rows[0].cells and not _is_comment(row)]


def delimited_table(name: str, rows: Sequence[Row], *, has_fixed_cells: bool = False) -> Table:
    """The table whose header is the first of these rows. Notes may stand beside it."""
    body = _body(rows)
    check_table_size(name, len(body), len(body) * len(rows[0].cells))
    names = _with_row_names(rows[0].cells, body)
    width = len(names)
    if has_fixed_cells:
        body = [row for row in body if any(row.cells[:width])]
    table = Table(name, names, [Row(n, cells + [""] * (width - len(cells))) for n, cells in body])
    overlong = [row for row in body if "".join(row.cells[width:]).strip(MARKS) and _is_data(row)]
    if overlong and not has_fixed_cells and not _are_notes(table, overlong):
        cause = f"{len(overlong[0].cells)} cells under {width} headers"
        raise table.error(f"{cause}. Name every column; quote cells that hold commas.", overlong[0])
    return table


def _are_notes(table: Table, overlong: Sequence[Row]) -> bool:
    """Words cannot have been pushed out of a last column that holds only numbers."""
    width = len(table.headers)
    return (
        headers.may_be_evidence(table.headers[-1])
        and all(is_number(row.cells[width - 1]) for row in overlong)
        and not any(map(_may_be_value, (row.cells[width] for row in overlong)))
    )


def _may_be_value(cell: str) -> bool:
    return is_missing(cell) or is_number(cell) or cell[0].isdigit()


def _with_row_names(names: list[str], body: list[Row]) -> list[str]:
    """R's write.table gives no header to its row names."""
    is_numbered = body and all(
        len(row.cells) == len(names) + 1
        and row.cells[-1].strip(MARKS)
        and row.cells[0].isdecimal()
        and not _ends_in_split_decimal(row)
        for row in body
    )
    if not is_numbered:
        return names
    ends_in_note = headers.may_be_evidence(names[-1]) and not _may_be_value(body[0].cells[-1])
    return names if ends_in_note else ["", *names]


def _ends_in_split_decimal(row: Row) -> bool:
    return row.cells[-2] == "0" and row.cells[-1].isdecimal() and len(row.cells[-1]) > 1


def _aligned_table(name: str, header_line: str, rows: Sequence[Row]) -> Table:
    """Spaces cannot show an empty cell, so only closing remarks may be absent or run on."""
    body = _body(rows)
    names = [cell for cell in rows[0].cells if cell != "#"]
    spaced_names = re.split(r"\s{2,}", header_line.strip().lstrip("# "))
    if body and len(spaced_names) > 1 and len(body[0].cells) == len(spaced_names):
        names = spaced_names
    names = _with_row_names(names, body)
    check_table_size(name, len(body), len(body) * len(names))
    needed = len(names)
    while needed and headers.plain(names[needed - 1]) in _REMARKS:
        needed -= 1
    table = Table(name, names[:needed], [Row(n, cells + [""] * needed) for n, cells in body])
    for row in body:
        remarks = row.cells[needed:]
        fits = len(row.cells) >= needed and not (remarks and needed == len(names))
        if (not fits or any(map(is_number, remarks[:1]))) and any(map(is_number, row.cells[:2])):
            cause = f"{len(row.cells)} space-separated cells under {len(names)} headers"
            if not _is_sentence(row):
                raise table.error(f"{cause}. Write NA in empty cells, or save as CSV.", row)
    return table


def _is_sentence(row: Row) -> bool:
    return sum(cell.isalpha() for cell in row.cells) > 2 and not is_site(row.cells[0])
