"""Finds the sequence that numbers the residues."""

from collections.abc import Sequence
lazy from difflib import get_close_matches

from ..errors import InputError
from ..phylo.alignment import Alignment
from ..phylo.tip_names import loose

_MOST_NAMED = 5


def reference_row(alignment: Alignment, name: str) -> int:
    """By name, FASTA header or the first parts of one name. A near match is only suggested."""
    for known in (alignment.names, alignment.titles):
        for spelling in (name, name.strip().removeprefix(">")):
            if spelling in known:
                return known.index(spelling)
    # In a study, `Pan` has to find `Pan|CD4` in one gene and `Pan|CD8` in the next.
    starts = (f"{loose(name)}|", f"{loose(name)}_")
    rows = [row for row, own in enumerate(alignment.names) if loose(own).startswith(starts)]
    if len(rows) == 1:
        return rows[0]
    near = _similar(name, alignment.names)
    listed = ", ".join(map(repr, (near or alignment.names)[:_MOST_NAMED]))
    remedy = f"Did you mean {listed}?" if near else f"Its sequences include {listed}."
    raise InputError(f"{alignment.source}: has no sequence {name!r} for --reference. {remedy}")


def _similar(name: str, names: Sequence[str]) -> list[str]:
    typed = name.casefold()
    close = get_close_matches(typed, [each.casefold() for each in names], _MOST_NAMED)
    ranked = [each for folded in close for each in names if each.casefold() == folded]
    return list(dict.fromkeys(ranked + [each for each in names if typed in each.casefold()]))
