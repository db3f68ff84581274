"""PHYLIP files, in PAML's dialect and the usual ones: their headers, options and data sets."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..errors import InputError
from .alignment import Alignment
from .formats import PHYLIP_HEADER
from .limits import check_size
from .phylip_layouts import (
    Block,
    has_data,
    is_sequence_line,
    letters_of,
    next_sequence,
    only_reading,
)
from .sequences import build_alignment, build_titled

_PARTITIONS = re.compile(r"\s*G\s*\d[\d\s]*")
_NUMBERS = re.compile(r"[\d\s]+")
_TREE = re.compile(r"[\d\s]*+(?:\[&[RU]\]\s*+)?\([^;,]*+,(?:[^;]*+;|\S*+$)")


def read_phylip(name: str, text: str, *, as_codeml: bool) -> list[Alignment]:
    first, *later = _blocks(text)
    # Notes after the data often keep spare headers.
    later = [block for block in later if has_data(block)]
    if not later:
        return [_read_block(name, first, as_codeml)]
    blocks = enumerate([first, *later], 1)
    return [_read_block(f"{name}, data set {i}", block, as_codeml) for i, block in blocks]


def _blocks(text: str) -> Iterator[Block]:
    block = None
    owed = 0
    for number, line in enumerate(text.split("\n"), 1):
        # While letters are owed, two numbers are positions or partitions.
        header = PHYLIP_HEADER.match(line.strip()) if owed <= 0 else None
        # A header of under one codon counts trees.
        if header and int(header[2]) >= 3:
            if block:
                yield block
            block = Block(int(header[1]), int(header[2]), header[3].upper(), [])
            owed = block.count * block.length
        elif line.lstrip().startswith("//"):
            break
        elif block and line.strip() not in ("", ">"):
            block.lines.append((number, line))
            owed -= len(letters_of(line))
    if block:
        yield block


def _read_block(where: str, block: Block, as_codeml: bool) -> Alignment:
    check_size(where, block.count, block.length)
    if "P" in block.options:
        raise InputError(
            f"{where}: holds site patterns (option P), so its sites have no positions. "
            "Give the alignment itself."
        )
    if "G" in block.options:
        block = replace(block, lines=_after_partitions(block.lines))
    reading = only_reading(where, block)
    if not as_codeml and (uncounted := next_sequence(block, reading)):
        raise InputError(
            f"{where}: its header counts {block.count} sequences, but {uncounted[:50]!r} follows "
            "them. Correct the header, or remove the sequences that are not wanted."
        )
    rows = [row[: block.length] for row in reading.rows]
    if all(name.startswith(">") for name in reading.names):
        alignment = build_titled(where, [name[1:].strip() for name in reading.names], rows)
    else:
        alignment = build_alignment(where, reading.names, rows)
    rest = block.lines[reading.lines_used :]
    alignment = replace(alignment, newick=_tree_in(rest))
    if rows == reading.rows and not any(is_sequence_line(line) for _, line in rest[:2]):
        return alignment
    note = (
        f"{where}: has more than the {block.count} sequences of {block.length} bases that its "
        "header counts. As in PAML, the rest is not read."
    )
    return replace(alignment, notes=(note,))


def _after_partitions(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    if not lines or not _PARTITIONS.fullmatch(lines[0][1]):
        return lines
    start = 1
    while start < len(lines) and _NUMBERS.fullmatch(lines[start][1]):
        start += 1
    return lines[start:]


def _tree_in(rest: list[tuple[int, str]]) -> str | None:
    """A tree right after the data. One further down is among the notes."""
    tree = _TREE.match("\n".join(line for _, line in rest))
    return tree[0] if tree else None
