"""The table that gives each sequence's tip."""

import csv
import re
from collections.abc import Mapping

from ..errors import InputError
from ..io.source import Source
from ..io.workbook import table_text
from .tip_names import loose

_TIP_HEADING = re.compile(r"(tree.?)?(tip|leaf|species|taxon)s?(.?(name|label|id))?", re.I)
_SEQUENCE_HEADING = re.compile(r"(seq(uence)?|header|accession)s?(.?(name|id))?", re.I)


def load_names(given: object) -> dict[str, str]:
    """From a mapping or a table, whose first two columns count unless a header says otherwise."""
    if given is None or isinstance(given, Mapping):
        return {loose(str(name)): loose(str(tip)) for name, tip in (given or {}).items()}
    source = Source.of(given)
    rows = _rows(source)
    sequence, tip = _columns(source, rows)
    tip_of: dict[str, str] = {}
    for line, cells in rows.items():
        name, own_tip = (loose("".join(cells[at : at + 1])) for at in (sequence, tip))
        if name and own_tip and tip_of.setdefault(name.removeprefix(">"), own_tip) != own_tip:
            raise InputError(f"{source.name}, line {line}: gives {name!r} a second tip. Keep one.")
    if all(_SEQUENCE_HEADING.fullmatch(name) for name in tip_of):
        raise InputError(f"{source.name}: gives no sequence a tip. Add a row for each.")
    return tip_of


def _rows(source: Source) -> dict[int, list[str]]:
    """Those with two cells or more, by line."""
    lines = [line.strip(" ") for line in table_text(source).split("\n")]
    marks = {mark: sum(mark in line for line in lines) for mark in "\t,;"}
    delimiter = max(marks, key=marks.__getitem__)
    if 2 * marks[delimiter] < sum(map(bool, lines)) and marks[delimiter] < 2:
        delimiter = " "
    try:
        rows = enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1)
        return {line: cells for line, cells in rows if sum(map(bool, cells)) > 1}
    except csv.Error as error:
        raise InputError(f"{source.name}: is not a table ({error}). Check its quotes.") from error


def _columns(source: Source, rows: dict[int, list[str]]) -> tuple[int, int]:
    for cells in rows.values():
        sequences, tips = (
            [at for at, cell in enumerate(cells) if heading.fullmatch(cell.strip("# "))]
            for heading in (_SEQUENCE_HEADING, _TIP_HEADING)
        )
        if len(sequences) == len(tips) == 1:
            return sequences[0], tips[0]
    data = [cells for cells in rows.values() if not "".join(cells).startswith("#")]
    filled = sorted({at for cells in data for at, cell in enumerate(cells) if cell})
    if len(filled) != 2:
        raise InputError(
            f"{source.name}: --names needs two columns, each sequence and then its tip, or "
            "columns headed `sequence` and `tip`. Separate them by tabs or commas."
        )
    return filled[0], filled[1]
