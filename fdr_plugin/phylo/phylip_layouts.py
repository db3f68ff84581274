"""Finding the one layout under which a PHYLIP data set reads.

A file does not say where its names end, and seldom whether it is interleaved. So every layout is
tried, and one counts only if it gives each sequence the length in the header.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import filterfalse

from ..errors import InputError
from .sequences import NUCLEOTIDE_TEXT

_Splitter = Callable[[str], tuple[str, str]]

_ANY_TEXT = re.compile(r".*")
_NAME_END = re.compile(r"\s\s|\t")
_SEQUENCE_DATA = re.compile(r"[TCAGU]{12}", re.I)
_BASES_ONLY = re.compile(r"(?:[TCAGUN?.-]{3}|[TCAGUN?.-]{9,}|[tcagun?.-]{9,})?")
_STOPS = ("TAA", "TAG", "TGA")


@dataclass(frozen=True)
class Block:
    """A header, and the numbered lines that follow it up to the next header."""

    count: int
    length: int
    options: str
    lines: list[tuple[int, str]]


@dataclass(frozen=True)
class Reading:
    names: list[str]
    rows: list[str]
    lines_used: int


class _MisfitError(Exception):
    """A layout does not fit. The one that got furthest explains the file best."""

    def __init__(self, progress: tuple[int, int], message: str) -> None:
        super().__init__(message)
        self.progress = progress


def has_data(block: Block) -> bool:
    if any(is_sequence_line(line) for _, line in block.lines):
        return True
    return block.count > 1 and bool(_try_layouts(block, NUCLEOTIDE_TEXT, exact=True)[0])


def is_sequence_line(line: str) -> bool:
    return bool(_SEQUENCE_DATA.search(letters_of(line)))


def next_sequence(block: Block, reading: Reading) -> str | None:
    """The name of a further sequence of the same length, right after those that were read."""
    rest = replace(block, count=1, lines=block.lines[reading.lines_used :])
    for further in _try_layouts(rest, NUCLEOTIDE_TEXT, exact=False)[0]:
        [name] = further.names
        # Where the header leaves columns out, further blocks of the same sequences follow.
        if name not in reading.names and not _BASES_ONLY.fullmatch(letters_of(name)):
            return name
    return None


def only_reading(where: str, block: Block) -> Reading:
    # The last round lets a stray letter be reported as that, not as a wrong layout.
    rounds = ((NUCLEOTIDE_TEXT, True), (NUCLEOTIDE_TEXT, False), (_ANY_TEXT, True))
    misfits: list[_MisfitError] = []
    for alphabet, exact in rounds:
        readings, failures = _try_layouts(block, alphabet, exact=exact)
        misfits = misfits or failures
        if any(reading.rows != readings[0].rows for reading in readings):
            raise InputError(
                f"{where}: fits more than one PHYLIP layout, with different sequences. "
                "Save it as FASTA."
            )
        if readings:
            return readings[0]
    closest = max(misfits, key=lambda misfit: misfit.progress)
    raise InputError(
        f"{where}: {closest}; the header promises {block.count} sequences of {block.length} "
        "bases. Correct the header or the sequence, and check that the file is whole."
    )


def _try_layouts(
    block: Block, alphabet: re.Pattern[str], *, exact: bool
) -> tuple[list[Reading], list[_MisfitError]]:
    readings, misfits = [], []
    for layout in (_sequential, _interleaved):
        for split in (_split_at_two_spaces, _split_at_space, _split_at_ten):
            try:
                readings.append(layout(_Reader(block, alphabet, exact), split))
            except _MisfitError as misfit:
                misfits.append(misfit)
            if readings and exact and _has_one_line_each(block, readings[0]):
                return readings, misfits
    return readings, misfits


def _has_one_line_each(block: Block, reading: Reading) -> bool:
    """With no bases on the line after, no layout can read other sequences."""
    after = block.lines[block.count : block.count + 1]
    return reading.lines_used == block.count and not any(
        NUCLEOTIDE_TEXT.fullmatch(letters_of(line)) or is_sequence_line(line) for _, line in after
    )


def _split_at_two_spaces(line: str) -> tuple[str, str]:
    name, *rest = _NAME_END.split(line.strip(), maxsplit=1)
    return name, "".join(rest)


def _split_at_space(line: str) -> tuple[str, str]:
    name, *rest = line.split(maxsplit=1)
    return name, "".join(rest)


def _split_at_ten(line: str) -> tuple[str, str]:
    return line[:10].strip(), line[10:]


def letters_of(text: str) -> str:
    """The text without its spaces and position numbers."""
    return "".join(filterfalse(str.isdigit, text.split()))


class _Reader:
    """Hands out a block's lines, and gathers the pieces of each sequence."""

    def __init__(self, block: Block, alphabet: re.Pattern[str], exact: bool) -> None:
        self.block = block
        self.alphabet = alphabet
        self.exact = exact
        self.used = 0
        self.names: list[str] = []
        self.pieces: list[list[str]] = []
        self.sizes: list[int] = []

    def next_line(self, row: int) -> str:
        if self.used < len(self.block.lines):
            self.used += 1
            return self.block.lines[self.used - 1][1]
        if row < len(self.names):
            raise self.misfit(f"sequence {self.names[row]!r} ends after {self.sizes[row]} bases")
        raise self.misfit(f"the data end after {row} sequences")

    def start(self, split: _Splitter) -> None:
        row = len(self.names)
        name, rest = split(self.next_line(row))
        self.names.append(name)
        self.pieces.append([])
        self.sizes.append(0)
        self.extend(row, letters_of(rest))

    def extend(self, row: int, letters: str) -> None:
        size = self.sizes[row] + len(letters)
        if (self.exact and size > self.block.length) or not self.alphabet.fullmatch(letters):
            raise self.misfit(
                f"line {self.block.lines[self.used - 1][0]} does not continue sequence "
                f"{self.names[row][:50]!r}, which has {self.sizes[row]} bases before it"
            )
        self.pieces[row].append(letters)
        self.sizes[row] = size

    def is_short(self, row: int) -> bool:
        return self.sizes[row] < self.block.length

    def misfit(self, message: str) -> _MisfitError:
        return _MisfitError((self.sizes.count(self.block.length), sum(self.sizes)), message)

    def reading(self) -> Reading:
        rows = ["".join(pieces) for pieces in self.pieces]
        if not _can_be_cut(rows, self.block.length):
            raise self.misfit("the sequences differ in length")
        return Reading(self.names, rows, self.used)


def _can_be_cut(rows: list[str], length: int) -> bool:
    """A short header may drop the same columns from all, or stop codons that only some have."""
    if len(set(map(len, rows))) <= 1:
        return True
    return all(
        row[length:].upper() in ("", *_STOPS) and not row[:length].upper().endswith(_STOPS)
        for row in rows
    )


def _sequential(reader: _Reader, split: _Splitter) -> Reading:
    for row in range(reader.block.count):
        reader.start(split)
        while reader.is_short(row):
            reader.extend(row, letters_of(reader.next_line(row)))
    return reader.reading()


def _interleaved(reader: _Reader, split: _Splitter) -> Reading:
    rows = range(reader.block.count)
    for _ in rows:
        reader.start(split)
    while any(map(reader.is_short, rows)):
        if len(set(reader.sizes)) > 1:
            short = reader.sizes.index(min(reader.sizes))
            raise reader.misfit(
                f"sequence {reader.names[short][:50]!r} has {reader.sizes[short]} bases by line "
                f"{reader.block.lines[reader.used - 1][0]}, where another has {max(reader.sizes)}"
            )
        for row in rows:
            reader.extend(row, _next_piece(reader, row, split))
    return reader.reading()


def _next_piece(reader: _Reader, row: int, split: _Splitter) -> str:
    """Later blocks may repeat the names, and have lines of position numbers between them."""
    while True:
        line = reader.next_line(row)
        name, rest = split(line)
        repeats_name = name == reader.names[row] and rest.strip() and not line[0].isspace()
        if letters := letters_of(rest if repeats_name else line):
            return letters
