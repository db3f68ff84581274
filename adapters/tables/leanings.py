"""Whether each row's estimate leans to positive or to purifying selection."""

import math
import re
from typing import Literal

import numpy as np

from fdr_plugin import Floats

from .cells import is_missing, parse_number
from .headers import plain, words
from .table import Table

Rate = Literal["dn", "ds", "ratio", "difference"]

_DN = re.compile(r"\b(beta|dn|ka|non ?syn(onymous)?)\b")
_DS = re.compile(r"\b(alpha|ds|ks|(?<!non )syn(onymous)?)\b")
# Without one of these, a column headed "synonymous" may count changes.
_SAYS_RATE = re.compile(r"\b(rates?|alpha|beta|d[ns]|k[as]|omega|dnds|kaks)\b")
_RATIO = re.compile(r"\b(omega|dnds|kaks)\b")
_FILLER = re.compile(
    r"\b(rates?|ratio|of|substitutions?|mle|ml|est(imated?)?|value|site|mean"
    r"|fel|slr|normali[sz]ed|scaled)\b"
)
_MINUS = re.compile("(?<!non)[-\N{MINUS SIGN}\N{EN DASH}]", re.IGNORECASE)
_LABELS = ("direction", "selection", "selection type", "type", "class", "result")
_LABEL_SIGNS = {"pos": 1.0, "div": 1.0, "+": 1.0, "neg": -1.0, "pur": -1.0, "-": -1.0}
_SELECTION_WORDS = ("purifying", "diversifying", "positive selection", "negative selection")


def rate_named(header: str) -> Rate | None:
    name = plain(header)
    dn, ds = _DN.search(name), _DS.search(name)
    other_words = _FILLER.sub("", _RATIO.sub("", _DS.sub("", _DN.sub("", name)))).strip()
    if other_words or not _SAYS_RATE.search(name):
        return None
    if dn and ds:
        if ds.start() < dn.start():
            return None
        # Where R has lost the sign between them, a ratio is the stricter reading.
        return "difference" if _MINUS.search(header) and "/" not in header else "ratio"
    if dn or ds:
        return "dn" if dn else "ds"
    return "ratio" if _RATIO.search(name) else None


def site_leanings(table: Table, method: str | None) -> Floats | None:
    """Above 0 where a site's estimate leans to positive selection; NaN where it is not given."""
    columns: dict[Rate | None, int] = {}
    for column, header in enumerate(table.headers):
        columns.setdefault(rate_named(header), column)
    # Without its confidence limits, SLR heads its column of omega "upper".
    if method == "SLR" and (upper := table.find("upper")) is not None:
        columns.setdefault("ratio", upper)
    if "dn" in columns and "ds" in columns:
        with np.errstate(invalid="ignore"):
            return numbers_in(table, columns["dn"]) - numbers_in(table, columns["ds"])
    if "ratio" in columns:
        return numbers_in(table, columns["ratio"]) - 1
    if "difference" in columns:
        return numbers_in(table, columns["difference"])
    return _labelled_leanings(table)


def _labelled_leanings(table: Table) -> Floats | None:
    for column, header in enumerate(table.headers):
        if _may_hold_labels(table, column, header):
            signs = [_LABEL_SIGNS.get(cell.lower()[:3], np.nan) for cell in table.cells(column)]
            if not np.isnan(signs).all():
                return np.array(signs)
    return None


def _may_hold_labels(table: Table, column: int, header: str) -> bool:
    """Positive and negative alone could be a residue's charge."""
    if plain(header) in _LABELS or "direction" in words(header):
        return True
    return any(cell.lower().startswith(_SELECTION_WORDS) for cell in set(table.cells(column)))


def numbers_in(table: Table, column: int) -> Floats:
    def parse(cell: str) -> float:
        if cell.lower() in ("inf", "infinity", "infinite", "∞"):
            return math.inf
        if is_missing(cell) or cell.lower() in ("undefined", "-nan"):
            return math.nan
        return parse_number(cell).value

    return np.array(table.parse(column, parse, "a number"))
