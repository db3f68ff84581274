"""Making sure that a table's values speak for positive selection, and not for purifying."""

import math

import numpy as np

from fdr_plugin import Floats, Step

from ..hyphy.analyses import one_sided
from . import headers
from .cells import is_missing, parse_number
from .columns import ValueColumn
from .table import Table

_RATE_PAIRS = (("beta", "alpha"), ("fel beta", "fel alpha"), ("dn", "ds"))
_RATIOS = ("omega", "dn ds mle", "fel omega", "slr omega", "ka ks")
_LABELS = ("direction", "selection", "selection type", "type", "class", "result")
_LABEL_SIGNS = {"pos": 1.0, "div": 1.0, "+": 1.0, "neg": -1.0, "pur": -1.0, "-": -1.0}


def site_directions(table: Table, method: str | None) -> Floats | None:
    """Above 0 where a site's estimate leans to positive selection; NaN where it is not given."""
    for pair in _RATE_PAIRS:
        nonsynonymous, synonymous = map(table.find, pair)
        if nonsynonymous is not None and synonymous is not None:
            with np.errstate(invalid="ignore"):
                return _numbers(table, nonsynonymous) - _numbers(table, synonymous)
    # Without its confidence limits, SLR heads its column of omega "upper".
    ratio = table.find(*_RATIOS, *(["upper"] if method == "SLR" else []))
    if ratio is not None:
        return _numbers(table, ratio) - 1
    for column, name in enumerate(table.plain_headers):
        if name in ("dn ds", "beta alpha") and "/" in table.headers[column]:
            return _numbers(table, column) - 1
        if name in ("dn ds", "beta alpha") and "-" in table.headers[column]:
            return _numbers(table, column)
    return _labelled_directions(table)


def _labelled_directions(table: Table) -> Floats | None:
    for column in (table.find(name) for name in _LABELS):
        if column is not None:
            signs = [_LABEL_SIGNS.get(cell.lower()[:3], np.nan) for cell in table.cells(column)]
            if not np.isnan(signs).all():
                return np.array(signs)
    return None


def _numbers(table: Table, column: int) -> Floats:
    def parse(cell: str) -> float:
        if cell.lower() in ("inf", "infinity", "∞"):
            return math.inf
        return math.nan if is_missing(cell) else parse_number(cell).value

    return np.array(table.parse(column, parse, "a number"))


def for_positive_selection(
    table: Table, column: ValueColumn, method: str | None, values: Floats
) -> tuple[Floats, list[str], list[Step]]:
    """The values as evidence of positive selection, with a note on any step that took."""
    header = table.headers[column.index]
    said = headers.words(header)
    if method == "MEME" or headers.names_positive_event(header):
        return values, [], []
    directions = site_directions(table, method)
    if column.kind == "posterior":
        if directions is not None:
            _refuse_purifying(table, header, values, directions)
        return values, [], []
    if "one" in said:
        return values, [], []
    is_two_sided = method in ("FEL", "SLR") or "two" in said
    if directions is None and is_two_sided:
        raise table.error(
            f"the {method or 'two-sided'} p-values do not tell positive from purifying selection. "
            "Add the columns alpha and beta, or omega; or keep another method's rows with --model. "
            "A table of hits only also needs --tests."
        )
    if directions is None:
        return values, [f"{header!r} was taken as a one-sided test of positive selection."], []
    if is_two_sided and not _is_halved(table, values):
        note = "Two-sided p-values were made one-sided."
        return one_sided(values, directions > 0), [note], ["made_one_sided"]
    note = "Sites whose estimate does not lean to positive selection were given p = 1."
    return np.where((directions > 0) | np.isnan(values), values, 1.0), [note], []


def _refuse_purifying(table: Table, header: str, posteriors: Floats, directions: Floats) -> None:
    contrary = np.flatnonzero((posteriors >= 0.9) & (directions < 0))
    if contrary.size:
        raise table.error(
            f"{header!r} is high at a site under purifying selection, so it is not the posterior "
            "of positive selection. Choose another column with --column.",
            table.rows[contrary[0]],
        )


def refuse_withheld(table: Table, posteriors: Floats, alpha: float) -> None:
    """Our own TSV shows a failed gene-level test only through its raised q-values."""
    q_values = _numbers(table, table.plain_headers.index("q value"))
    if (q_values > alpha + 1e-9).all() and (1 - posteriors < alpha).any():
        raise table.error(
            "these q-values rest on more than the posteriors, such as the gene's own test, which "
            "a TSV does not hold. Select from the original run, or from its JSON result.",
            table.rows[0],
        )


def _is_halved(table: Table, p_values: Floats) -> bool:
    """Whether p is already half of its statistic's tail, as under SLR's `positive_only`."""
    column = table.find("lrt stat", "lrt")
    if column is None:
        return False
    statistics = _numbers(table, column)
    tails = np.array([math.erfc(math.sqrt(max(value, 0) / 2)) for value in statistics])
    telling = (tails > 1e-12) & (tails < 0.9) & (p_values > 0) & (p_values < 0.5)
    return bool(telling.any() and abs(np.median(p_values[telling] / tails[telling]) - 0.5) < 0.1)
