"""Finds the codons that are not what their column says they are. See docs/screening.md."""
