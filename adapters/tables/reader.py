"""Evidence from the tables in one file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fdr_plugin import InputError, Ints, Options, SiteEvidence, Source, gene_of, is_workbook

from ..folders import only_file
from . import columns, headers
from .beb_list import beb_table, is_beb_list
from .cells import is_missing
from .columns import ValueColumn
from .coverage import count_tests, first_listings, is_hits_only, is_whole
from .direction import Directed, for_positive_selection, refuse_signs_of_two_sides, refuse_withheld
from .families import Family, data_rows, split_families
from .files import table_files
from .layout import text_table
from .methods import method_of, refuse_contrast
from .screen import codons_in_log, is_screen_output, screen_table, with_verdicts_split
from .sites import ROW_NUMBER, read_sites, with_rows_numbered, without_site_decimals
from .table import Table
from .values import check_unit, column_rounding, read_values
from .workbook import workbook_tables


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
    if is_screen_output(file.text):
        options = replace(options, tests=options.tests or codons_in_log(file.text))
        return list(_read_table(screen_table(file.name, file.text), gene_of(file), options))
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
            _find_columns(table, options)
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


def _find_columns(table: Table, options: Options) -> tuple[Table, int, list[ValueColumn]]:
    """The table with any column that HyPhy leaves implicit, and its sites' and values' columns."""
    if not table.rows:
        raise table.error("has a header but no rows. Export the table again.")
    refuse_contrast(table)
    table = with_verdicts_split(table)
    values = columns.value_columns(table, options)
    if not options.site_column:
        table = with_rows_numbered(table, values[0])
    return table, columns.site_column(table, options), values


def _read_table(given: Table, gene: str, options: Options) -> Iterator[SiteEvidence]:
    whole, site, value_columns = _find_columns(given, options)
    is_own = columns.is_own_output(whole)
    genes = columns.named_column(whole, options.gene_column) if options.gene_column else None
    for value in value_columns:
        table = without_site_decimals(data_rows(whole, site, value.index), site)
        if value_columns[1:]:
            table = table.with_rows([row for row in table.rows if row.cells[value.index]])
        check_unit(table, value)
        sites, rounding = read_sites(table, site), column_rounding(table, value)
        reading = _Reading(
            gene, site, value, rounding, is_whole(sites), bool(sites.min() == 0), options
        )
        families = split_families(table, sites, genes, is_typed=not is_own)
        wanted = str(options.model).casefold()
        chosen = [family for family in families if (family.model or "").casefold() == wanted]
        read = [_evidence(family, reading) for family in chosen or families]
        refuse_signs_of_two_sides(table, [evidence for evidence, assumed in read if assumed])
        yield from (evidence for evidence, _ in read)


def _evidence(family: Family, reading: _Reading) -> tuple[SiteEvidence, bool]:
    """A fit's evidence, and whether its direction is only assumed."""
    table, column = family.table, reading.value
    numbers = read_sites(table, reading.site)
    read = read_values(table, column, reading.rounding)
    method = method_of(family, table.headers[column.index], column.kind, read.values)
    directed = Directed(read.values)
    if not columns.is_own_output(table):
        is_one_sided = reading.options.one_sided
        directed = for_positive_selection(
            table, column, method, read.values, is_one_sided=is_one_sided
        )
    elif column.kind == "posterior":
        refuse_withheld(table, read.values, reading.options.alpha)
    values, notes = directed.values, list(directed.notes)
    listed = first_listings(table, numbers, values)
    kept = listed[~np.isnan(values[listed])]
    if not kept.size:
        raise table.error(f"{table.headers[column.index]!r} has no value.", table.rows[0])
    lists_all = (reading.is_whole or is_whole(numbers[listed])) and not (
        table.is_hits_only or is_hits_only(read.values[kept], column.kind)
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
    if table.headers[reading.site] == ROW_NUMBER:
        notes.append("The table has no site numbers, so each row was taken as the next codon.")
    evidence = SiteEvidence(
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
        details={"steps": list(directed.steps)},
        source=table.name,
        assumes=f"the model behind the column {table.headers[column.index].strip()!r}",
        notes=tuple(notes),
    )
    return evidence, directed.is_assumed


def _alignment_columns(table: Table, numbers: Ints, kept: Ints) -> Ints | None:
    own = table.find("site") if columns.is_own_output(table) else None
    if own is None:
        return numbers[kept]
    return None if any(map(is_missing, table.cells(own))) else read_sites(table, own)[kept]
