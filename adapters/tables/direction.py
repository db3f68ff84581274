"""Making sure that a table's values speak for positive selection, and not for purifying."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fdr_plugin import Floats, SiteEvidence, Step

from ..hyphy.analyses import one_sided
from . import headers
from .columns import ValueColumn
from .leanings import numbers_in, site_leanings
from .table import Table

_TWO_SIDED_METHODS = ("FEL", "SLR")
_FEWEST_TO_JUDGE = 20
_HOW_TO_SAY = (
    "Add the columns alpha and beta, or omega. If the p-values do test for positive selection "
    "alone, or only such sites are listed, give --one-sided."
)


@dataclass(frozen=True, eq=False)
class Directed:
    """Values as evidence of positive selection, with a note on any step that took."""

    values: Floats
    notes: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    is_assumed: bool = False
    """True if nothing says that these p-values are one-sided."""


def for_positive_selection(
    table: Table, column: ValueColumn, method: str | None, values: Floats, *, is_one_sided: bool
) -> Directed:
    header = table.headers[column.index]
    if method == "MEME" or headers.names_positive_event(header):
        return Directed(values)
    leanings = site_leanings(table, method)
    if column.kind == "posterior":
        if leanings is not None:
            _refuse_purifying(table, header, values, leanings)
        return Directed(values)
    said = headers.words(header)
    is_one_sided = is_one_sided or "one" in said
    if leanings is None:
        return Directed(values) if is_one_sided else _undirected(table, header, method, values)
    is_two_sided = not is_one_sided and (method in _TWO_SIDED_METHODS or "two" in said)
    if is_two_sided and not _is_resampled(table) and not _is_halved(table, values):
        note = "Two-sided p-values were made one-sided."
        return Directed(
            one_sided(values, leanings > 0, can_halve=True), (note,), ("made_one_sided",)
        )
    note = "Sites whose estimate does not lean to positive selection were given p = 1."
    return Directed(one_sided(values, leanings > 0, can_halve=False), (note,))


def _undirected(table: Table, header: str, method: str | None, p_values: Floats) -> Directed:
    named = {method} if method else headers.methods_in(table.title)
    two_sided = [name for name in _TWO_SIDED_METHODS if name in named]
    if two_sided or "two" in headers.words(header):
        raise table.error(
            f"the {next(iter(two_sided), 'two-sided')} p-values do not tell positive from "
            f"purifying selection: their direction is unknown. {_HOW_TO_SAY} --model keeps one "
            "method's rows, and a table of hits only also needs --tests."
        )
    note = f"{header!r} was taken as a one-sided test of positive selection."
    return Directed(p_values, (note,), is_assumed=named not in ({"MEME"}, {"SLAC"}))


def refuse_signs_of_two_sides(table: Table, assumed: Sequence[SiteEvidence]) -> None:
    """Most sites are under purifying selection, where only a two-sided test gives small p."""
    small = large = 0.0
    for evidence in assumed:
        p_values = evidence.values
        small += np.count_nonzero(p_values <= 0.5)
        # Sites that do not vary have p = 1 under either test.
        large += np.count_nonzero((p_values > 0.5) & (p_values < 1))
        # Weighed so that hits count as many where they are a fifth of the gene.
        large += ((evidence.n_tests or len(p_values)) - len(p_values)) / 8
    if small >= _FEWEST_TO_JUDGE and small > 2 * large:
        raise table.error(
            "the direction of the p-values is unknown, and so many are small that they may show "
            f"purifying selection too. {_HOW_TO_SAY} A table of hits only also needs --tests."
        )


def _is_resampled(table: Table) -> bool:
    """FEL keeps the asymptotic p-value beside a resampled one, or else zeros."""
    asymptotic = table.find("p asmp")
    return table.is_resampled or (
        asymptotic is not None and bool((numbers_in(table, asymptotic) > 0).any())
    )


def _refuse_purifying(table: Table, header: str, posteriors: Floats, leanings: Floats) -> None:
    contrary = np.flatnonzero((posteriors >= 0.9) & (leanings < 0))
    if contrary.size:
        raise table.error(
            f"{header!r} is high at a site under purifying selection, so it is not the posterior "
            "of positive selection. Choose another column with --column.",
            table.rows[int(contrary[0])],
        )


def refuse_withheld(table: Table, posteriors: Floats, alpha: float) -> None:
    """Our own TSV shows a failed gene-level test only through its raised q-values."""
    q_values = numbers_in(table, table.plain_headers.index("q value"))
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
    statistics = numbers_in(table, column)
    tails = np.array([math.erfc(math.sqrt(max(value, 0) / 2)) for value in statistics])
    telling = (tails > 1e-12) & (tails < 0.9) & (p_values > 0) & (p_values < 0.5)
    return bool(telling.any() and abs(np.median(p_values[telling] / tails[telling]) - 0.5) < 0.1)
