"""A manifest's header and rows."""

import csv
import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..io.source import Source

_SPELLINGS = {
    "gene": ("gene", "name", "id", "geneid", "genename"),
    "alignment": ("alignment", "fasta", "msa", "seqfile", "aln", "codonalignment"),
    "tree": ("tree", "newick", "nwk", "genetree", "phylogeny"),
    "result": ("result", "results", "run", "folder", "json", "codeml", "hyphy"),
    "null": ("null",),
    "input": ("input", "path", "file"),
}
_COLUMNS = {spelling: name for name, known in _SPELLINGS.items() for spelling in known}
_DELIMITERS = "\t,; "
_HEADER_WITHIN = 20


@dataclass(frozen=True)
class Header:
    n_lines: int
    """Before the rows."""
    headings: list[str]
    columns: list[str]
    """What each heading means; empty where it is not known."""
    delimiter: str


def find_header(manifest: Source, lines: list[str], root: Path, gene_column: str | None) -> Header:
    first = next((line.strip() for line in lines if line.strip() and line[0] != "#"), "")
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        delimiter = next((each for each in _DELIMITERS if each in line.strip(" ")), "\t")
        cells = next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True), [])
        names = [_column(cell) for cell in cells]
        is_title = delimiter == " " and not all(names)
        if {"alignment", "result", "input"}.intersection(names) and not is_title:
            if gene_column:
                names = _with_gene_column(manifest, cells, names, gene_column)
            if len(set(filter(None, names))) < sum(map(bool, names)):
                raise InputError(
                    f"{manifest.name}, line {number}: two columns mean the same; keep one each "
                    "of gene, alignment, tree, result and null"
                )
            return Header(number, [cell.strip() for cell in cells], names, delimiter)
    if first and os.path.exists(root / first):  # noqa: PTH110 (Path raises on a long name)
        return Header(0, ["input"], ["input"], "\t")
    raise InputError(
        f"{manifest.name}: is neither a folder of genes nor a manifest, whose header has the "
        "columns gene, and alignment or result; for one gene use `fit` or `select`"
    )


def read_rows(
    manifest: Source, lines: list[str], header: Header
) -> tuple[dict[int, list[str]], list[str]]:
    """The cells by line, and the numbers of the lines that are comments."""
    body = dict(
        enumerate((line.strip(" ") for line in lines[header.n_lines :]), header.n_lines + 1)
    )
    comments = [number for number, line in body.items() if _is_comment(line, header)]
    body |= dict.fromkeys(comments, "")
    text = (line + "\n" for line in body.values())
    reader, rows = csv.reader(text, delimiter=header.delimiter, skipinitialspace=True), {}
    for row in reader:
        cells, number = [cell.strip() for cell in row], header.n_lines + reader.line_num
        if any("\n" in cell for name, cell in zip(header.columns, cells, strict=False) if name):
            raise InputError(
                f"{manifest.name}, line {number}: a name runs over several lines; close its quotes"
            )
        if any(cells[len(header.columns) :]):
            raise InputError(
                f"{manifest.name}, line {number}: has more cells than the header; "
                "put quotes around a name that holds the separator"
            )
        if any(cells):
            rows[number] = cells
    return rows, list(map(str, comments))


def _is_comment(line: str, header: Header) -> bool:
    """A gene's name may start with #, as in `#1 clone`."""
    if not line.lstrip().startswith(("#", "```")):
        return False
    is_row = header.columns[0] in ("gene", "") and line.partition(header.delimiter)[2].strip()
    return not (is_row and re.match(r"#[^\s#]", line))


def _with_gene_column(
    manifest: Source, headings: list[str], columns: list[str], wanted: str
) -> list[str]:
    folded = [heading.strip().casefold() for heading in headings]
    if wanted.strip().casefold() not in folded:
        raise InputError(f"{manifest.name}: has no column {wanted!r} for --gene-column")
    columns = ["" if column == "gene" else column for column in columns]
    columns[folded.index(wanted.strip().casefold())] = "gene"
    return columns


def _column(heading: str) -> str:
    word = re.sub(r"[\W_]", "", heading.lower())
    return _COLUMNS.get(word) or _COLUMNS.get(re.sub("(file|path)$", "", word), "")
