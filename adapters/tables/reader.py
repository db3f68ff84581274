"""Evidence from the tables in one file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fdr_plugin import Floats, InputError, Ints, Options, SiteEvidence, Source, Step, gene_of

from ..folders import only_file
from . import columns, headers
from .beb_list import beb_table, is_beb_list
from .cells import is_missing
from .columns import ValueColumn
from .coverage import count_tests, first_listings, is_whole
from .direction import for_positive_selection, refuse_withheld
from .families import Family, data_rows, split_families
from .files import table_files
from .layout import text_table
from .methods import method_of, refuse_contrast
from .sites import read_sites, without_site_decimals
from .table import Table
from .values import check_unit, column_rounding, read_values
from .workbook import is_workbook, workbook_tables


@dataclass(frozen=True)
class _Reading:
    """What all the fits in one table share."""

    gene: str
    site: int
    value: ValueColumn
    rounding: float
    is_whole: bool
    """Whether the table as a whole numbers every site once, as the genes of a polyprotein do."""
    counts_from_zero: bool
    options: Options


def read_tables(source: Source, options: Options) -> list[SiteEvidence]:
    file = only_file(source, table_files(source, options), "tables")
    if is_workbook(file):
        return _read_workbook(file, options)
    if is_beb_list(file.text):
        return _read_beb_list(file, options)
    table = text_table(file.name, file.text, options)
    if table is None:
        raise InputError(f"{file.name}: no header above the rows. Look for an unclosed quote.")
    return list(_read_table(table, gene_of(file), options))


def _read_beb_list(file: Source, options: Options) -> list[SiteEvidence]:
    table = beb_table(file, options)
    [evidence] = _read_table(table, gene_of(file), replace(options, column=None))
    if "-" in table.cells(1):  # Gaps survive only under cleandata = 0.
        return [evidence]
    note = (
        "Sites carry codeml's numbers, which skip columns under cleandata = 1. "
        "Give the run's folder to get alignment columns."
    )
    return [replace(evidence, sites=None, notes=(*evidence.notes, note))]


def _read_workbook(file: Source, options: Options) -> list[SiteEvidence]:
    """Read every sheet that has a column of sites and one of evidence."""
    usable, reasons = [], []
    for title, table in workbook_tables(file, options):
        try:
            _refuse_empty(table)
            refuse_contrast(table)
            columns.site_column(table, options)
            columns.value_columns(table, options)
            usable.append((title, table))
        except InputError as error:
            has_sites = any(headers.site_rank(name) is not None for name in table.headers)
            reasons += [str(error)] if has_sites else []
    if not usable:
        missing = f"{file.name}: no sheet has a column of sites and one of posteriors or p-values."
        raise InputError("\n".join(reasons[:3]) or missing)
    skipped = tuple(f"Not read: {reason}" for reason in reasons)
    return [
        replace(evidence, notes=evidence.notes + skipped)
        for title, table in usable
        for evidence in _read_table(table, title if usable[1:] else gene_of(file), options)
    ]


def _refuse_empty(table: Table) -> None:
    if not table.rows:
        raise table.error("has a header but no rows. Export the table again.")


def _read_table(whole: Table, gene: str, options: Options) -> Iterator[SiteEvidence]:
    _refuse_empty(whole)
    refuse_contrast(whole)
    is_own = columns.is_own_output(whole)
    value_columns = columns.value_columns(whole, options)
    site = columns.site_column(whole, options)
    for value in value_columns:
        table = without_site_decimals(data_rows(whole, site, value.index), site)
        if value_columns[1:]:
            table = table.with_rows([row for row in table.rows if row.cells[value.index]])
        check_unit(table, value)
        sites, rounding = read_sites(table, site), column_rounding(table, value)
        reading = _Reading(
            gene, site, value, rounding, is_whole(sites), bool(sites.min() == 0), options
        )
        families = split_families(table, sites, is_typed=not is_own)
        wanted = str(options.model).casefold()
        chosen = [family for family in families if (family.model or "").casefold() == wanted]
        yield from (_evidence(family, reading) for family in chosen or families)


def _evidence(family: Family, reading: _Reading) -> SiteEvidence:
    table, column = family.table, reading.value
    numbers = read_sites(table, reading.site)
    read = read_values(table, column, reading.rounding)
    method = method_of(family, table.headers[column.index], column.kind, read.values)
    values, notes, steps = read.values, list[str](), list[Step]()
    if not columns.is_own_output(table):
        values, notes, steps = for_positive_selection(table, column, method, values)
    elif column.kind == "posterior":
        refuse_withheld(table, values, reading.options.alpha)
    listed = first_listings(table, numbers, values)
    kept = listed[~np.isnan(values[listed])]
    if not kept.size:
        raise table.error(f"{table.headers[column.index]!r} has no value.", table.rows[0])
    lists_all = (reading.is_whole or is_whole(numbers[listed])) and not _only_hits(
        read.values[kept], column
    )
    n_tests = count_tests(table, numbers[listed], lists_all, reading.options)
    counts = {
        "Rows that repeat another were counted once": len(numbers) - len(listed),
        "Sites without a value cannot be selected": len(listed) - len(kept),
        "Values known only as a limit were taken at their least favourable": read.n_limits,
    }
    notes += [f"{what} ({count})." for what, count in counts.items() if count]
    if reading.counts_from_zero:
        notes.append("The table counts sites from 0, so 1 was added to give alignment columns.")
    return SiteEvidence(
        gene=family.gene or reading.gene,
        kind=column.kind,
        values=values[kept],
        source_sites=numbers[kept],
        sites=_alignment_columns(table, numbers + reading.counts_from_zero, kept),
        model=family.model or method,
        posterior_type=column.posterior_type,
        complete=n_tests == len(kept),
        n_tests=None if n_tests == len(kept) else n_tests,
        rounding=read.rounding,
        discrete=column.kind == "pvalue"
        and (method in ("FEL", "MEME", "SLAC") or read.n_limits > 0),
        details={"steps": steps},
        source=table.name,
        assumes=f"the model behind the column {table.headers[column.index].strip()!r}",
        notes=tuple(notes),
    )


def _only_hits(values: Floats, column: ValueColumn) -> bool:
    """Whether the rows could all have passed a cut, even though they are numbered from 1."""
    return bool((values >= 0.5).all() if column.kind == "posterior" else (values <= 0.1).all())


def _alignment_columns(table: Table, numbers: Ints, kept: Ints) -> Ints | None:
    own = table.find("site") if columns.is_own_output(table) else None
    if own is None:
        return numbers[kept]
    return None if any(map(is_missing, table.cells(own))) else read_sites(table, own)[kept]
