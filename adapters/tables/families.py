"""Splitting a table into its fits: one for each gene, model and run."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from fdr_plugin import Ints

from .cells import is_missing, is_number, is_site
from .coverage import is_whole
from .headers import plain, words
from .table import Row, Table

Key = tuple[str, ...]
"""A gene, a model, and the labels of a run."""
Groups = dict[Key, list[int]]

_GENE_NAMES = ("gene", "gene name", "gene id", "gene symbol", "genes")
_OTHER_GENE_NAMES = ("symbol", "locus", "orthogroup", "orf", "transcript", "protein", "alignment")
_MODEL_NAMES = ("model", "method", "test", "analysis")
_RUN_NAMES = ("dataset", "data set", "run", "run id", "lineage", "foreground", "branch", "clade")
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "median", "grand"}
_TOKEN = re.compile(r"(0,\d+|\d+(?:\.\d+)?)|[^\W\d]+|[<>=]")


@dataclass(frozen=True)
class Family:
    gene: str | None
    model: str | None
    table: Table


def data_rows(table: Table, site: int, value: int) -> Table:
    """Drop the notes and totals below the table. Text between rows might head another gene."""
    end = len(table.rows)
    while end and _is_footer(table.rows[end - 1], site, value):
        end -= 1
    if not end:
        raise table.error("no row has a site number and a value. Check the columns.")
    for row in table.rows[end:]:
        if not _is_summary(row) and _shape(row) == _shape(table.rows[end - 1]):
            raise table.error(
                f"{' '.join(row.cells).strip()[:40]!r} looks like a site's row, but does not fit "
                "the columns. Separate its cells as in the rows above, or remove it.",
                row,
            )
    return table.with_rows(table.rows[:end])


def _is_footer(row: Row, site: int, value: int) -> bool:
    if is_site(row.cells[site]):
        return plain(row.cells[0]) in ("total", "grand total")
    is_mistyped = all(row.cells[column][:1].isdigit() for column in (site, value))
    return _is_summary(row) or not (is_number(row.cells[value]) or is_mistyped)


def _is_summary(row: Row) -> bool:
    return any(_SUMMARIES.intersection(words(cell)[:1]) for cell in row.cells)


def _shape(row: Row) -> list[bool]:
    """The order of numbers and words in a row, whatever separates them."""
    return [bool(number) for number in _TOKEN.findall(" ".join(row.cells))]


def split_families(
    table: Table, sites: Ints, gene_column: int | None, *, is_typed: bool
) -> list[Family]:
    """Where people typed the labels, they vary in spelling, and an empty one continues the last."""
    gene, model = _gene_column(table), table.find(*_MODEL_NAMES)
    runs = [column for name in _RUN_NAMES if (column := table.find(name)) is not None]
    if gene_column is not None:
        runs = [column for column in (gene, *runs) if column is not None and column != gene_column]
        gene = gene_column
    elif gene is None and runs:
        gene = runs.pop(0)
    labels = [_labels(table, column, is_typed) for column in (gene, model, *runs)]
    groups: Groups = {}
    for index, key in enumerate(zip(*labels, strict=True)):
        groups.setdefault(key, []).append(index)
    if is_typed:
        groups = _join_spellings(table, groups, sites)
    return [
        Family(name or None, key[1] or None, table.with_rows([table.rows[n] for n in groups[key]]))
        for key, name in zip(groups, _distinct_names(list(groups)), strict=True)
    ]


def _join_spellings(table: Table, groups: Groups, sites: Ints) -> Groups:
    """`env` and `ENV` may be one gene, but `dl` and `Dl` are two. Only their sites can tell."""
    for keys in _alike(groups, lambda key: tuple(map(_tidied, (key[0], key[1].lower(), *key[2:])))):
        _join(groups, keys)
    for keys in _alike(groups, lambda key: tuple(_tidied(label).casefold() for label in key)):
        each = [set(sites[groups[key]].tolist()) for key in keys]
        if is_whole(sites[[index for key in keys for index in groups[key]]]):
            _join(groups, keys)
        elif len(set[int]().union(*each)) == sum(map(len, each)):
            one, other = (" ".join(filter(None, key)) for key in keys[:2])
            raise table.error(
                f"{one!r} and {other!r} differ only in letter case, and may be one gene or two. "
                "Spell them alike, or rename one.",
                table.rows[groups[keys[1]][0]],
            )
    return dict(sorted(groups.items(), key=lambda group: group[1][0]))


def _tidied(label: str) -> str:
    return " ".join(normalize("NFKC", label).split()).rstrip(".")


def _alike(groups: Groups, spelling: Callable[[Key], Key]) -> list[list[Key]]:
    alike: dict[Key, list[Key]] = {}
    for key in groups:
        alike.setdefault(spelling(key), []).append(key)
    return [keys for keys in alike.values() if keys[1:]]


def _join(groups: Groups, keys: list[Key]) -> None:
    commonest = max(keys, key=lambda key: len(groups[key]))
    groups[commonest] = sorted(index for key in keys for index in groups.pop(key))


def _gene_column(table: Table) -> int | None:
    named = table.find(*_GENE_NAMES)
    if named is not None:
        return named
    for column, name in enumerate(table.plain_headers):
        if "gene" in name.split() and name.split()[-1] in ("id", "name", "symbol", "gene"):
            return column
    return table.find(*(f"{name}{end}" for name in _OTHER_GENE_NAMES for end in ("", " id")))


def _labels(table: Table, column: int | None, fill_down: bool) -> list[str]:
    if column is None:
        return [""] * len(table.rows)
    # An apostrophe keeps a spreadsheet from taking the name for a formula.
    labels = [re.sub(r"^'(?=\s*[-=+@])", "", cell) for cell in table.cells(column)]
    for index in range(1, len(labels) if fill_down else 0):
        labels[index] = labels[index] or labels[index - 1]
    return labels


def _distinct_names(keys: Sequence[Key]) -> list[str]:
    """Each gene's name, followed by its run where the gene and model do not tell fits apart."""
    if len({key[:2] for key in keys}) == len(keys):
        return [key[0] for key in keys]
    for run in range(len(keys[0]) - 1, 1, -1):
        if len({(*key[:2], key[run]) for key in keys}) == len(keys):
            return [f"{key[0]} ({key[run]})" for key in keys]
    return [
        f"{key[0]} ({', '.join(run for run in key[2:] if not is_missing(run))})" for key in keys
    ]
