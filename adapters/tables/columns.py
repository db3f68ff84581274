"""Choosing the columns of sites and of evidence, or saying why that cannot be done."""

from dataclasses import dataclass

from fdr_plugin import PLURAL, Kind, Options, PosteriorType, Unavailable

from . import headers
from .cells import is_missing, is_number, is_site, parse_number
from .methods import method_of_layout
from .table import Table

_SAMPLE = 200


@dataclass(frozen=True)
class ValueColumn:
    index: int
    kind: Kind
    posterior_type: PosteriorType | None


def is_own_output(table: Table) -> bool:
    return {"source site", "q value", "selected"} <= set(table.plain_headers)


def site_column(table: Table, options: Options) -> int:
    if options.site_column:
        return named_column(table, options.site_column)
    if is_own_output(table):
        return table.plain_headers.index("source site")
    ranks = {
        column: rank
        for column, header in enumerate(table.headers)
        if (rank := headers.site_rank(header)) is not None
        and any(map(is_site, _sample(table, column)))
    }
    best = [column for column, rank in ranks.items() if rank == min(ranks.values())]
    if len({tuple(table.cells(column)) for column in best}) == 1:
        return best[0]
    if best:
        raise table.error(
            f"several columns may number the sites: {table.listing(best)}. "
            "Choose one with --site-column."
        )
    for column, header in enumerate(table.headers):
        if headers.site_rank(header) in (0, 1) and (cells := _sample(table, column)):
            raise table.error(
                f"{header!r} holds {cells[0][:40]!r} and the like, not site numbers. Correct it, "
                "or name another column with --site-column."
            )
    raise table.error(
        f"no column of site numbers among {table.listing(range(len(table.headers)))}. "
        "Add one headed `site`, or name it with --site-column."
    )


def value_columns(table: Table, options: Options) -> list[ValueColumn]:
    """One column, except that our own TSV may hold fits of both kinds."""
    if options.column:
        found = [_asked_for(table, named_column(table, options.column), options)]
    elif is_own_output(table):
        own: dict[str, Kind] = {"posterior": "posterior", "p value": "pvalue"}
        found = [
            _described(table, column, kind)
            for name, kind in own.items()
            if (column := table.find(name)) is not None
            and any(table.cells(column))
            and options.kind in (None, kind)
        ]
    else:
        found = []
    found = found or [_evident(table, options)]
    for each in found:
        _check_posterior_choice(table, each, options)
    return found


def named_column(table: Table, name: str) -> int:
    for key in (str, str.casefold, headers.plain):
        found = [n for n, header in enumerate(table.headers) if key(header) == key(name.strip())]
        if len(found) == 1:
            return found[0]
        if found:
            raise table.error(f"{len(found)} columns are named {name!r}. Rename all but one.")
    raise table.error(f"no column {name!r}. It has {table.listing(range(len(table.headers)))}.")


def _asked_for(table: Table, column: int, options: Options) -> ValueColumn:
    header = table.headers[column]
    if reason := headers.objection(header):
        raise table.error(
            f"{header!r} {reason}. Choose a column of raw p-values or of posteriors for positive "
            "selection."
        )
    stated = _kind(table, column)
    if stated and options.kind not in (None, stated):
        raise table.error(f"{header!r} holds {PLURAL[stated]}. Leave out --kind.")
    kind = stated or options.kind
    if kind is None:
        raise table.error(
            f"{header!r} does not say what it holds. Give --kind posterior or pvalue."
        )
    return _described(table, column, kind)


def _evident(table: Table, options: Options) -> ValueColumn:
    usable = [
        column
        for column, header in enumerate(table.headers)
        if not headers.objection(header) and any(map(is_number, _sample(table, column)))
    ]
    stated = [_described(table, n, kind) for n in usable if (kind := _kind(table, n))]
    fitting = [column for column in stated if options.kind in (None, column.kind)]
    fitting = [each for each in fitting if each.posterior_type == options.posterior] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise table.error(
            f"it is ambiguous which of {len(fitting)} columns of posteriors or p-values is meant: "
            f"{table.listing([column.index for column in fitting])}. Choose one with --column."
        )
    candidates = [column for column in usable if _holds_probabilities(table, column)]
    hinted = [column for column in candidates if headers.may_be_evidence(table.headers[column])]
    if options.kind and len(hinted or candidates) == 1:
        return _asked_for(table, (hinted or candidates)[0], options)
    raise table.error(_no_evident_column(table, candidates))


def _no_evident_column(table: Table, candidates: list[int]) -> str:
    message = "no column is plainly a posterior or a raw p-value for positive selection."
    for column, header in enumerate(table.headers):
        cells = _sample(table, column)
        if headers.stated_kind(header) and not any(map(is_number, cells)):
            held = f"{cells[0][:40]!r} and the like" if cells else "no value"
            return f"{header!r} holds {held}. Give it numbers from 0 to 1."
    if candidates:
        return f"{message} Candidates: {table.listing(candidates)}. Give --column and --kind."
    reasons = [f"{name!r} {why}" for name in table.headers if (why := headers.objection(name))]
    return " ".join([message, *(f"{reason}." for reason in reasons[:3]), "Add such a column."])


def _kind(table: Table, column: int) -> Kind | None:
    header = table.headers[column]
    method = method_of_layout(table)
    if method == "SLAC" and (headers.may_be_slac(header) or headers.is_slac_2_2(header)):
        return "pvalue"
    if header.lower() == "p" and (table.find("lrt") is not None or method == "MEME"):
        return "pvalue"
    return headers.stated_kind(header)


def _described(table: Table, column: int, kind: Kind) -> ValueColumn:
    said = headers.words(table.headers[column])
    named: PosteriorType = "beb" if "beb" in said else "neb" if "neb" in said else "reported"
    return ValueColumn(column, kind, named if kind == "posterior" else None)


def _check_posterior_choice(table: Table, column: ValueColumn, options: Options) -> None:
    offered = ("reported", column.posterior_type) if column.kind == "posterior" else ()
    if options.posterior not in ("auto", *offered):
        raise Unavailable(
            f"{table.name}: --posterior {options.posterior} is not available: the table gives only "
            f"the {PLURAL[column.kind]} in {table.headers[column.index].strip()!r}. "
            "Leave that option out."
        )


def _sample(table: Table, column: int) -> list[str]:
    return [cell for cell in table.cells(column) if not is_missing(cell)][:_SAMPLE]


def _holds_probabilities(table: Table, column: int) -> bool:
    values = {parse_number(cell).value for cell in _sample(table, column) if is_number(cell)}
    return all(0 <= value <= 1.000001 for value in values) and not values <= {0, 1}
