"""A column of posteriors or p-values, read so that doubt never favours a site."""

import math
import re
from dataclasses import dataclass

import numpy as np

from fdr_plugin import Floats

from .cells import Number, is_missing, parse_number
from .columns import ValueColumn
from .table import Table

_FULL_PRECISION = 1e-9
# In a name, `95%` is a cut and not the unit.
_PERCENT_UNIT = re.compile(r"(?<![\d\s])\s*(%|per ?cent(?!ile))", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Values:
    values: Floats
    """NaN where the cell is empty."""
    rounding: float
    n_limits: int
    """How many cells gave a limit instead of a value."""


def check_unit(table: Table, column: ValueColumn) -> None:
    """Fractions often stand under a header that says percent."""
    header = table.headers[column.index]
    if not _PERCENT_UNIT.search(header):
        return
    cells = zip(table.cells(column.index), _numbers(table, column), strict=True)
    if 0 < max((n.value for cell, n in cells if n and "%" not in cell), default=0) <= 0.01:
        raise table.error(
            f"{header!r} says percent, but no value is above 1, so they may be fractions. "
            "Take the unit out of the header, or write % after each value."
        )


def column_rounding(table: Table, column: ValueColumn) -> float:
    """The finest rounding in the column, since spreadsheets drop trailing zeros."""
    roundings = [number.rounding for number in _numbers(table, column) if number]
    return min(roundings, default=0.0)


def read_values(table: Table, column: ValueColumn, rounding: float) -> Values:
    numbers = _numbers(table, column)
    if column.kind == "pvalue" and rounding > _FULL_PRECISION:
        # A p-value printed as 0.00 is only known to be below 0.005.
        numbers = [Number(rounding, "<", 0) if n and n.value == 0 else n for n in numbers]
    return Values(
        np.array([_least_favourable(number, column) for number in numbers]),
        rounding if rounding > _FULL_PRECISION else 0.0,
        sum(bool(number and number.bound) for number in numbers),
    )


def _numbers(table: Table, column: ValueColumn) -> list[Number | None]:
    percent = bool(_PERCENT_UNIT.search(table.headers[column.index]))

    def parse(cell: str) -> Number | None:
        number = None if is_missing(cell) else parse_number(cell, percent=percent)
        if number and not 0 <= number.value <= 1.000001:
            raise ValueError(cell)
        return number

    return table.parse(column.index, parse, "a probability from 0 to 1, or a percentage with %")


def _least_favourable(number: Number | None, column: ValueColumn) -> float:
    if number is None:
        return math.nan
    if column.kind == "pvalue":
        return 1.0 if number.bound == ">" else min(number.value, 1.0)
    return 0.0 if number.bound == "<" else min(number.value, 1.0)
