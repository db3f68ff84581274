"""Codons that an analysis treats as unknown."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Mask:
    sequence: str
    first: int
    """A codon column, counted from 1."""
    last: int
    reason: str

    @property
    def columns(self) -> slice:
        return slice(self.first - 1, self.last)

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def merged(masks: Iterable[Mask]) -> tuple[Mask, ...]:
    """In order, with those that overlap or touch as one, which has the longer one's reason."""
    kept: list[Mask] = []
    for mask in sorted(masks, key=lambda mask: (mask.sequence, mask.first)):
        if kept and kept[-1].sequence == mask.sequence and mask.first <= kept[-1].last + 1:
            earlier = kept.pop()
            longer = max(earlier, mask, key=lambda each: each.size)
            mask = replace(longer, first=earlier.first, last=max(earlier.last, mask.last))
        kept.append(mask)
    return tuple(kept)
