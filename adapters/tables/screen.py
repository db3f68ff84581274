"""The table of significant sites that HyPhy prints while it runs, alone or within its log."""

import re
from dataclasses import replace

from .table import Row, Table

_COLOUR = re.compile(r"\x1b?\[[\d;]+m")
_HEADER = re.compile(r"\| *Codon *\| *Partition *\|.*(?:election detected\?|prob for positive)")
_ROW = re.compile(r" *\|? *\d+ *\| *\d+ *\|")
_VERDICT = re.compile(r"(?P<sign>Pos|Neg|Yes)[.,] +(?P<kind>p|posterior) *= *(?P<value>\S+)")
_CODONS = re.compile(r"sequences, \*\*(\d{1,9})\*\* codons")
_RESAMPLED = re.compile(r"^>resample\W+[1-9]", re.MULTILINE)


def is_screen_output(text: str) -> bool:
    return bool(_HEADER.search(text))


def screen_table(name: str, text: str) -> Table:
    """Each partition has a header of its own, with other messages between them."""
    table = Table(name, [], [], is_resampled=bool(_RESAMPLED.search(text)))
    rows: list[Row] = []
    headers: list[str] = []
    finished: set[str] = set()
    for number, line in enumerate(_COLOUR.sub("", text).split("\n"), 1):
        row = Row(number, [cell.strip() for cell in line.strip().strip("|").split("|")])
        if _HEADER.search(line):
            headers = row.cells
            finished = {earlier.cells[1] for earlier in rows}
        elif headers and _ROW.match(line):
            if row.cells[1] in finished:
                raise table.error("holds more than one HyPhy run. Give one at a time.", row)
            if len(row.cells) < len(headers) or not line.rstrip().endswith("|"):
                raise table.error("this row is cut short. Give HyPhy's JSON result.", row)
            rows.append(row)
    return replace(table, headers=headers, rows=rows)


def codons_in_log(text: str) -> int | None:
    found = _CODONS.search(text)
    return int(found[1]) if found else None


def with_verdicts_split(table: Table) -> Table:
    """Turn a column of cells such as `Pos. p = 0.002` into one of values and one of directions."""
    column = next(
        (n for n, cell in enumerate(table.rows[0].cells) if _VERDICT.fullmatch(cell)), None
    )
    if column is None:
        return table
    verdicts = table.parse(column, _verdict, "HyPhy's verdict on a site")
    width = len(table.headers)
    headers = [*table.headers, "direction"]
    headers[column] = _value_header(table, verdicts[0])
    rows = []
    for row, verdict in zip(table.rows, verdicts, strict=True):
        cells = [*row.cells[:width], "-" if verdict["sign"] == "Neg" else "+"]
        # At a negative site, SLAC prints the p-value of its other tail.
        is_other_tail = verdict["sign"] == "Neg" and headers[column].startswith("SLAC")
        cells[column] = "1" if is_other_tail else verdict["value"]
        rows.append(Row(row.line, cells))
    return replace(table, headers=headers, rows=rows, is_hits_only=True)


def _verdict(cell: str) -> re.Match[str]:
    if not (verdict := _VERDICT.fullmatch(cell)):
        raise ValueError(cell)
    return verdict


def _value_header(table: Table, verdict: re.Match[str]) -> str:
    if verdict["kind"] == "posterior":
        return "FUBAR posterior"
    if verdict["sign"] == "Yes":
        return "MEME p-value"
    if table.find("lrt") is not None:
        return "FEL p-value"
    return "SLAC p-value" if {"s", "n"} <= set(table.plain_headers) else "p-value"
