"""What was masked, in words."""

from collections import Counter
from collections.abc import Sequence

from ..core.masks import Mask

_MOST_NAMED = 8


def masked_line(masks: Sequence[Mask]) -> str:
    """The count, and the longest stretches."""
    if not masks:
        return ""
    longest = sorted(masks, key=lambda mask: -mask.size)[:_MOST_NAMED]
    named = ", ".join(f"{mask.sequence} {_columns(mask)} ({mask.reason})" for mask in longest)
    rest = f" and {len(masks) - len(longest)} more" if len(masks) > len(longest) else ""
    return f"{masked_count(masks)}: {named}{rest}"


def masked_sentence(masks: Sequence[Mask]) -> str:
    if not masks:
        return ""
    reasons = Counter(mask.reason for mask in masks).most_common()
    listed = ", ".join(f"{reason}: {count:,}" for reason, count in reasons)
    return f"The analysis masked {masked_count(masks)}, treating them as unknown ({listed})."


def masked_count(masks: Sequence[Mask]) -> str:
    codons = sum(mask.size for mask in masks)
    stretches = "1 stretch" if len(masks) == 1 else f"{len(masks):,} stretches"
    return "1 codon" if codons == 1 else f"{codons:,} codons in {stretches}"


def _columns(mask: Mask) -> str:
    return str(mask.first) if mask.size == 1 else f"{mask.first}-{mask.last}"
