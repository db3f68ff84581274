"""A nucleotide alignment, however it was read."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Alignment:
    names: tuple[str, ...]
    sequences: tuple[str, ...]
    """Equally long and in upper case, with T for U and `.` resolved."""
    source: str = "alignment"
    newick: str | None = None
    """The tree that came in the same file; NEXUS text where each partition has its own."""
    titles: tuple[str, ...] = ()
    """Whole FASTA headers, by which a tree may also name the sequences."""
    notes: tuple[str, ...] = ()
