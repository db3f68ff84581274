"""Alignments from files and from Biopython."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..io.source import Source
from .alignment import Alignment
from .formats import alignment_format, is_biopython_alignment, is_instance
from .limits import check_lines, check_size
from .sequences import build_alignment, build_titled, refuse_dots_for_gaps
lazy from .nexus import read_nexus
lazy from .phylip import read_phylip

_RECORD_START = re.compile(r"^[^\S\n]*+>", re.M)
_TREE_START = re.compile(r"^[ \t]*+(?:\[&[RU]\][ \t]*+)?\(", re.M)


def load_alignment(given: object) -> Alignment:
    """The one alignment in a file, or in an Alignment of ours or of Biopython's."""
    source = Source.of(given)
    alignments = read_alignments(source)
    if len(alignments) > 1:
        raise InputError(
            f"{source.name}: holds {len(alignments)} alignments. Give each in a file of its own."
        )
    return alignments[0]


def read_alignments(source: Source, *, as_codeml: bool = False) -> list[Alignment]:
    """`as_codeml` drops the sequences that a PHYLIP header leaves out, as a finished run did."""
    if source.obj is not None:
        return [_from_object(source.name, source.obj)]
    check_lines(source.name, source.text)
    match alignment_format(source.text):
        case "fasta":
            return [_read_fasta(source.name, source.text)]
        case "phylip":
            return read_phylip(source.name, source.text, as_codeml=as_codeml)
        case "nexus":
            return [read_nexus(source.name, source.text)]
        case "clustal":
            return [_read_clustal(source.name, source.text)]
    raise InputError(f"{source.name}: is not an alignment. Give FASTA, PHYLIP, NEXUS or Clustal.")


def _read_fasta(where: str, text: str) -> Alignment:
    check_size(where, text.count("\n>") + text.startswith(">"), 0)
    titles: list[str] = []
    written: list[str] = []
    trees: list[str] = []
    for record in _RECORD_START.split(text)[1:]:
        title, _, body = record.partition("\n")
        # HyPhy and Datamonkey put the tree after the last sequence; others give it a header.
        tree = _TREE_START.search(body) if "(" in body else None
        letters = _letters(body[: tree.start() if tree else None])
        if tree:
            trees.append(body[tree.start() :].strip())
        if letters or not tree:
            titles.append(title.strip())
            written.append(letters)
    alignment = build_titled(where, titles, written)
    refuse_dots_for_gaps(alignment, written)
    return replace(alignment, newick="\n".join(trees) or None)


def _letters(lines: str) -> str:
    return "".join(
        word
        for line in lines.split("\n")
        if not line.lstrip().startswith((";", "#"))
        for word in line.split()
        if not word.isdigit()
    )


def _read_clustal(where: str, text: str) -> Alignment:
    """Bio.AlignIO is not used: it never returns from some files that are cut off."""
    pieces: dict[tuple[str, int], list[str]] = {}
    # Clustal cuts names short, so two sequences may have the same.
    in_block: Counter[str] = Counter()
    for line in text.lstrip().split("\n")[1:]:
        # Lines of conservation marks are indented.
        if line[:1].strip():
            name, *words = line.split()
            in_block[name] += 1
            row = pieces.setdefault((name, in_block[name]), [])
            row += [word for word in words if not word.isdigit()]
        else:
            in_block.clear()
    written = ["".join(row) for row in pieces.values()]
    alignment = build_alignment(where, [name for name, _ in pieces], written)
    refuse_dots_for_gaps(alignment, written)
    return alignment


def _from_object(where: str, given: Any) -> Alignment:
    if isinstance(given, Alignment):
        return given
    if not is_biopython_alignment(given):
        raise InputError(f"{where}: is not an alignment. Give a path or a Biopython alignment.")
    if is_instance(given, "Bio.Align", "Alignment"):
        records, rows = given.sequences, [str(given[row]) for row in range(len(given))]
    else:
        records = list(given.values() if isinstance(given, Mapping) else given)
        rows = [str(record.seq) for record in records]
    names = [getattr(record, "id", None) or "" for record in records]
    titles = tuple(_title(name, record) for name, record in zip(names, records, strict=True))
    return replace(build_alignment(where, names, rows), titles=titles)


def _title(name: str, record: object) -> str:
    """Only one of Biopython's FASTA readers starts the description with the name."""
    description = getattr(record, "description", "") or ""
    return description if description.split()[:1] == [name] else f"{name} {description}".strip()
