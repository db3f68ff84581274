"""Telling a few stray stop codons, which can be masked, from a gene that is misread."""

from collections.abc import Sequence

import numpy as np

from ..codon.genetic_code import ALL_CODONS, GeneticCode
from ..core.arrays import Bools
from ..core.masks import Mask
from .alignment import Alignment
from .codes import all_codes
from .triplets import Triplets

_COMPLEMENT = str.maketrans("TCAGYRKMHBDV", "AGTCRYMKDVHB")
# Another frame has about 4% of stops, and a mitochondrial gene under the standard code 2%.
_MOST_STOP_SHARE = 0.005
# Up to this many may be chance, in the shortest gene.
_FEW = 2


def stray_stops(alignment: Alignment, triplets: Triplets, code: GeneticCode) -> list[Mask]:
    """Masks for all internal stops, or for none if they are many or point to a misreading."""
    stops = triplets.internal_stops(code)
    if not stops.any():
        return []
    masks, known = [], ~triplets.unknown[triplets.kinds]
    for row in _reversed_rows(alignment, stops, code):
        masks.append(Mask(alignment.names[row], 1, stops.shape[1], "reverse strand"))
        stops[row] = known[row] = False
    shared = stops.sum(axis=0) > np.maximum(known.sum(axis=0) / 2, _FEW)
    widespread = stops.any(axis=1).mean() > 0.5
    if (
        stops.sum() > max(_MOST_STOP_SHARE * known.sum(), _FEW)
        or shared.any()
        or stops.all(axis=0).any()
        or (widespread and other_frame(alignment, code))
        or any(_read_as_usual(triplets, stops, other) for other in other_codes(triplets))
    ):
        return []
    places = np.argwhere(stops).tolist()
    return masks + [Mask(alignment.names[row], at + 1, at + 1, "stop codon") for row, at in places]


def _reversed_rows(alignment: Alignment, stops: Bools, code: GeneticCode) -> list[int]:
    """A minority of sequences that have stops, and none on their other strand."""
    rows = np.flatnonzero(stops.sum(axis=1) > _FEW).tolist()
    rows = [row for row in rows if _opens_in_reverse(alignment.sequences[row], code)]
    return rows if len(rows) <= len(stops) / 3 else []


def _opens_in_reverse(sequence: str, code: GeneticCode) -> bool:
    reverse = [_reverse_complement(sequence.replace("-", ""))]
    return any(_is_open(reverse, start, code) for start in range(3))


def _read_as_usual(triplets: Triplets, stops: Bools, code: GeneticCode) -> bool:
    """Whether this code gives the stops of several columns the amino acid that is usual there."""
    amino_acids = np.array(list(code.amino_acids))[triplets.sense_fits(code).argmax(axis=1)]
    agreeing = 0
    columns = np.flatnonzero(stops.any(axis=0))
    for kinds, stopped in zip(triplets.kinds.T[columns], stops.T[columns], strict=True):
        others = kinds[~stopped & ~triplets.unknown[kinds]]
        agreeing += 2 * np.isin(amino_acids[others], amino_acids[kinds[stopped]]).sum() > len(
            others
        )
    return agreeing > max(len(columns) / 2, _FEW)


def other_codes(triplets: Triplets) -> list[GeneticCode]:
    """Those that have stop codons, and find no internal one."""
    used = np.unique(triplets.kinds[triplets.internal()])
    return [
        code
        for code in all_codes()
        if len(code.codons) < len(ALL_CODONS) and not triplets.stops(code)[used].any()
    ]


def other_frame(alignment: Alignment, code: GeneticCode) -> str:
    """Advice that names a frame with no internal stop, if there is one."""
    for start in (1, 2):
        if _is_open(alignment.sequences, start, code):
            return (
                f"The reading frame that starts at base {start + 1} has no internal stop: "
                "if that is the gene's, trim the alignment to it."
            )
    if _is_open(list(map(_reverse_complement, alignment.sequences)), 0, code):
        return "The reverse complement has no internal stop: check the strand."
    return ""


def _is_open(sequences: Sequence[str], start: int, code: GeneticCode) -> bool:
    return not Triplets.of(sequences, start).internal_stops(code).any()


def _reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT)[::-1]
