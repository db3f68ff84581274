"""What the letters alone show, before any model."""

import re
from collections.abc import Iterator

import numpy as np

from ...codon.alignment import CodonAlignment
from ...codon.genetic_code import ALL_CODONS, IUPAC
from ...core.arrays import Bools
from ...core.masks import Mask

_GAP_RUN = re.compile(rb"-+")
# Two gaps that restore the frame further apart than this are more likely two unread bases.
_LONGEST_SHIFT_BASES = 90
# A column is nearly empty with up to 3 codons, or up to 10 among 100 sequences or more.
_FEW_CODONS = (3, 10)
_FEW_SHARE = 0.1


def frame_breaking_gaps(data: CodonAlignment) -> list[Mask]:
    """The codons that such gaps cut, and those between gaps that soon restore the frame."""
    is_cut = np.array([0 < spelling.count("-") < 3 for spelling in data.spellings])
    letters = np.array(data.spellings, dtype="S3")
    return [
        Mask(data.names[row], start // 3 + 1, (end - 1) // 3 + 1, "frame-breaking gap")
        for row in np.flatnonzero(is_cut[data.symbols].any(axis=1))
        for start, end in _out_of_frame(letters[data.symbols[row]].tobytes())
    ]


def _out_of_frame(bases: bytes) -> Iterator[tuple[int, int]]:
    """Ranges of bases, which may overlap."""
    gaps = [
        gap.span()
        for gap in _GAP_RUN.finditer(bases)
        if len(gap[0]) % 3 and gap.start() > 0 and gap.end() < len(bases)
    ]
    for start, end in gaps:
        yield from ((edge, edge + 1) for edge in (start, end) if edge % 3)
    # For each frame, the gap by which the sequence last left it.
    left_by: dict[int, tuple[int, int]] = {}
    frame = 0
    for start, end in gaps:
        left_by[frame] = start, end
        frame = (frame + end - start) % 3
        if frame in left_by and start - left_by[frame][1] <= _LONGEST_SHIFT_BASES:
            yield left_by[frame][1], start
            left_by.clear()


def partly_read_stops(data: CodonAlignment) -> list[Mask]:
    """Final codons, such as TAN, in a column where half or more may be stops."""
    stops = set(ALL_CODONS) - set(data.code.codons)
    may_be_stop = np.array([any(_may_spell(each, s) for s in stops) for each in data.spellings])
    known = data.known
    last = data.n_sites - 1 - known[:, ::-1].argmax(axis=1)
    final = known & may_be_stop[data.symbols] & (np.arange(data.n_sites) == last[:, None])
    final &= 2 * final.sum(axis=0) >= known.sum(axis=0)
    places = np.argwhere(final).tolist()
    return [Mask(data.names[row], at + 1, at + 1, "partly read stop") for row, at in places]


def _may_spell(letters: str, codon: str) -> bool:
    return all(base in IUPAC[letter] for letter, base in zip(letters, codon, strict=True))


def nearly_empty(data: CodonAlignment) -> Bools:
    """The columns that too few sequences have for their alignment to be trusted."""
    codons, sequences = data.known.sum(axis=0), len(data.names)
    return (codons <= np.clip(_FEW_SHARE * sequences, *_FEW_CODONS)) & (2 * codons < sequences)
