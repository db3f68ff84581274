"""Refusing an alignment that does not read as codons, with the likely reason."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..codon.genetic_code import GeneticCode
from ..core.masks import Mask
from ..errors import InputError
from .alignment import Alignment
from .stops import other_codes, other_frame, stray_stops
from .triplets import Triplets

_GAP_RUN = re.compile(r"-+")
_REALIGN = "Align the sequences by codon (MACSE, PRANK -codon or PAL2NAL)."


def check_frame(
    alignment: Alignment, triplets: Triplets, code: GeneticCode, *, mask_stops: bool = False
) -> list[Mask]:
    """With `mask_stops`, a few stray stop codons are no error, and their masks are returned."""
    _check_length(alignment, triplets, code)
    masks = stray_stops(alignment, triplets, code) if mask_stops else []
    if not masks:
        _check_stops(alignment, triplets, code)
    _check_shared_gaps(alignment, triplets)
    return masks


def _check_length(alignment: Alignment, triplets: Triplets, code: GeneticCode) -> None:
    length = len(alignment.sequences[0])
    if length % 3 == 0:
        return
    stops = np.argwhere(triplets.internal_stops(code))
    gap = next(_frame_breaking_gaps(alignment), None)
    if len(stops) and (shift := other_frame(alignment, code)):
        remedy = shift
    elif gap:
        remedy = f"{_describe_gap(*gap)}. {_REALIGN}"
    elif len(stops):
        row, site = stops[0]
        remedy = f"Sequence {alignment.names[row]!r} has a stop at codon {site + 1}. {_REALIGN}"
    else:
        remedy = (
            f"The last codon of {alignment.names[0]!r} and the others, from base "
            f"{length - length % 3 + 1}, is incomplete. If the frame is right, remove it."
        )
    # Mitochondrial genes often end in a stop codon that only polyadenylation completes.
    if len(stops) and not gap and (other_code := _other_code(triplets)):
        remedy += f" {other_code} With it, remove the incomplete last codon."
    raise InputError(
        f"{alignment.source}: the reading frame is broken: the length, {length} bases, is not "
        f"a multiple of 3. {remedy}"
    )


def _check_stops(alignment: Alignment, triplets: Triplets, code: GeneticCode) -> None:
    stops = triplets.internal_stops(code)
    if not stops.any():
        return
    row, site = np.argwhere(stops)[0]
    others = f", the first of {stops.sum()}" if stops.sum() > 1 else ""
    remedies = [_other_code(triplets), other_frame(alignment, code)]
    masking = "If the stop is real or a sequencing error, write NNN for it or drop the sequence."
    if not any(remedies):
        remedies = ["Check that the sequences are aligned by codon.", masking]
    elif stops.any(axis=1).mean() <= 0.5:
        remedies = [masking, remedies[0]]
    raise InputError(
        f"{alignment.source}: sequence {alignment.names[row]!r} has the stop codon "
        f"{triplets.spellings[triplets.kinds[row, site]]} at codon {site + 1} (base "
        f"{3 * site + 1}){others}, under genetic code {code.number} ({code.name}). "
        + " ".join(filter(None, remedies))
    )


def _check_shared_gaps(alignment: Alignment, triplets: Triplets) -> None:
    """One sequence's extra base shifts the frame of all the others, often without a stop."""
    if not any(0 < spelling.count("-") < 3 for spelling in triplets.spellings):
        return
    gaps = list(_frame_breaking_gaps(alignment))
    shared = Counter((start, end) for _, start, end in gaps)
    for name, start, end in gaps:
        if shared[start, end] > len(alignment.names) / 2:
            raise InputError(
                f"{alignment.source}: the reading frame is broken. "
                f"{_describe_gap(name, start, end)}, and so have most others. {_REALIGN}"
            )


def _frame_breaking_gaps(alignment: Alignment) -> Iterator[tuple[str, int, int]]:
    for name, sequence in zip(alignment.names, alignment.sequences, strict=True):
        for gap in _GAP_RUN.finditer(sequence):
            if len(gap[0]) % 3 and gap.start() > 0 and gap.end() < len(sequence):
                yield name, gap.start(), gap.end()


def _describe_gap(name: str, start: int, end: int) -> str:
    return f"Sequence {name!r} has a gap of length {end - start} at base {start + 1}"


def _other_code(triplets: Triplets) -> str:
    fitting = [f"--code {code.number} ({code.name})" for code in other_codes(triplets)]
    return f"Another genetic code has no such stop: {', '.join(fitting[:4])}." if fitting else ""
