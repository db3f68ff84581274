"""Checking and tidying named sequences, whichever format they came from."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from .alignment import Alignment
from .limits import check_size

_SYNONYMS = str.maketrans("UX*~", "TN?-")
NUCLEOTIDE_TEXT = re.compile(r"[TCAGYRWSKMHBDVNUXtcagyrwskmhbdvnux?!*~.-]*")
_PROTEIN_ONLY = "EFILPQ"


def build_alignment(where: str, names: Sequence[str], rows: Sequence[str]) -> Alignment:
    if not any(rows):
        raise InputError(f"{where}: holds no sequence data. Give a codon alignment.")
    check_size(where, len(rows), max(map(len, rows)))
    _check_names(where, names)
    _check_letters(where, names, rows)
    _check_lengths(where, names, rows)
    tidy = [row.upper().translate(_SYNONYMS) for row in rows]
    return Alignment(names=tuple(names), sequences=_resolve_dots(where, names, tidy), source=where)


def build_titled(where: str, titles: Sequence[str], rows: Sequence[str]) -> Alignment:
    """Name each sequence by the first word of its title, unless those words repeat."""
    words = ["".join(title.split()[:1]) for title in titles]
    built = build_alignment(where, words if len(set(words)) == len(words) else titles, rows)
    return Alignment(
        names=built.names, sequences=built.sequences, source=where, titles=tuple(titles)
    )


def refuse_dots_for_gaps(alignment: Alignment, written: Sequence[str]) -> None:
    """In FASTA and Clustal a dot may be a gap. If it meant "the same", it would be the rule."""
    first = alignment.sequences[0]
    for name, row, text in zip(alignment.names, alignment.sequences, written, strict=True):
        if "." not in text:
            continue
        same = [
            "." in text[at : at + 3]
            for at in range(0, len(row), 3)
            if row[at : at + 3] == first[at : at + 3] and set(row[at : at + 3]) <= set("TCAG")
        ]
        if sum(same) < len(same) / 2:
            raise InputError(
                f"{alignment.source}: sequence {name!r} has '.' at position {text.index('.') + 1}, "
                "but spells out most codons that it shares with the first sequence, so a dot may "
                "be a gap or a match. Write gaps as '-', and matches as bases."
            )


def _check_names(where: str, names: Sequence[str]) -> None:
    if "" in names:
        raise InputError(f"{where}: sequence {names.index('') + 1} has no name. Give it one.")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{where}: {count} sequences are named {name!r}. Give each its own name.")


def _check_letters(where: str, names: Sequence[str], rows: Sequence[str]) -> None:
    for name, row in zip(names, rows, strict=True):
        good = NUCLEOTIDE_TEXT.match(row)
        if good is None or good.end() == len(row):
            continue
        place = f"{where}: sequence {name!r} has {row[good.end()]!r} at position {good.end() + 1}"
        if row[good.end()] == ">":
            raise InputError(
                f"{where}: sequence {name!r} runs into the next header, as when files are joined. "
                "Start a new line before each '>'."
            )
        if _is_protein(row.upper()):
            raise InputError(
                f"{place}, and looks like protein. Give the coding DNA, aligned by codon "
                "(PAL2NAL makes that from a protein alignment)."
            )
        raise InputError(f"{place}, which is not a nucleotide. Write N for an unknown base.")


def _is_protein(row: str) -> bool:
    return sum(map(row.count, _PROTEIN_ONLY)) > 0.1 * sum(map(row.count, "TCAGU"))


def _check_lengths(where: str, names: Sequence[str], rows: Sequence[str]) -> None:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    typical = next(name for name, row in zip(names, rows, strict=True) if len(row) == usual)
    for name, row in zip(names, rows, strict=True):
        if len(row) != usual:
            raise InputError(
                f"{where}: sequence {name!r} ends at position {len(row)}, but {typical!r} at "
                f"{usual}. Align the sequences by codon, and check that the file is whole."
            )


def _resolve_dots(where: str, names: Sequence[str], rows: list[str]) -> tuple[str, ...]:
    if "." in rows[0]:
        raise InputError(
            f"{where}: the first sequence, {names[0]!r}, has '.' at position "
            f"{rows[0].index('.') + 1}, but a dot means 'as in the first sequence'. "
            "Write gaps as '-'."
        )
    first = np.frombuffer(rows[0].encode(), np.uint8)

    def resolve(row: str) -> str:
        letters = np.frombuffer(row.encode(), np.uint8)
        return np.where(letters == ord("."), first, letters).tobytes().decode()

    return tuple(resolve(row) if "." in row else row for row in rows)
