"""Columns as rows of TSV and back: safe in a spreadsheet, and fast enough for ten million rows."""

import csv
import io
import math
import re
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from ..selection.site_list import SiteLists

_FORMULA_STARTS = ("=", "+", "-", "@")
_NEEDS_QUOTES = re.compile('[\t\n"]')
_NOT_ONLY_NUMBERS = re.compile(rb'["\[{]')


def render_tsv(results: SiteLists) -> str:
    tables = [selection.table() for selection in results]
    names = list(dict.fromkeys(name for table in tables for name in table))
    blocks = [header_of(["gene", "model", *names])]
    for selection, table in zip(results, tables, strict=True):
        evidence, size = selection.evidence, len(selection.selected)
        labels = [evidence.gene] * size, [evidence.model or ""] * size
        blocks.append(rows_of([*labels, *(table.get(name) or [""] * size for name in names)]))
    return b"".join(blocks).decode()


def rows_of(columns: Iterable[Sequence[Any] | np.ndarray[Any, Any]]) -> bytes:
    lines = map("\t".join, zip(*map(_cells, columns), strict=True))
    return "\n".join([*lines, ""]).encode(errors="backslashreplace")


def header_of(names: Iterable[str]) -> bytes:
    return rows_of([name] for name in names)


def parse_rows(
    rows: bytes, names: Sequence[str], texts: Container[str] = ()
) -> dict[str, list[Any]]:
    """The columns in `texts` stay text, even where they look like numbers."""
    table = list(csv.reader(io.StringIO(rows.decode(), newline=""), delimiter="\t"))
    return {
        name: [(_text if name in texts else _value)(row[at]) for row in table]
        for at, name in enumerate(names)
    }


def _cells(column: Sequence[Any] | np.ndarray[Any, Any]) -> list[str]:
    if not len(column):
        return []
    if not isinstance(column[0], str):
        # msgspec spells numbers and booleans several times as fast as repr.
        with suppress(TypeError, ValueError):
            spelled = msgspec.json.encode(
                column.tolist() if isinstance(column, np.ndarray) else column
            )[1:-1]
            if not _NOT_ONLY_NUMBERS.search(spelled):
                return spelled.decode().replace("null", "").split(",")
    try:
        return list(map(_remembered, column))
    except TypeError:  # A plugin's column may hold lists.
        return list(map(_quoted, column))


def _quoted(value: object) -> str:
    text = _cell(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


_remembered = lru_cache(maxsize=1024, typed=True)(_quoted)


def _cell(value: object) -> str:
    """A value as a spreadsheet should take it: text never becomes a formula; unknown is empty."""
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else ""
    if isinstance(value, str):
        # Many readers end a row at a lone carriage return.
        value = value.replace("\r\n", "\n").replace("\r", "\n")
        is_formula = value != "-" and value.lstrip().startswith(_FORMULA_STARTS)
        return f"'{value}" if is_formula else value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    return "" if value is None else str(value)


def _value(text: str) -> Any:
    try:
        return msgspec.json.decode(text) if text else None
    except msgspec.DecodeError:
        return _text(text)


def _text(text: str) -> str:
    return text[1:] if text.startswith("'") and _cell(text[1:]) == text else text
