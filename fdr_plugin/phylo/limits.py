"""The largest alignments and trees that are read."""

from ..errors import InputError

MAX_SEQUENCES = 20_000
MAX_CODONS = 200_000
MAX_LINES = 10_000_000
MAX_TREE_NODES = 1_000_000
MAX_FITTED_CODONS = 10_000_000


def check_lines(where: str, text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise InputError(
            f"{where}: has more than {MAX_LINES:,} lines, the limit for an alignment. "
            "Give one gene at a time."
        )


def check_size_to_fit(where: str, sequences: int, bases: int) -> None:
    check_size(where, sequences, bases)
    if sequences * (bases // 3) > MAX_FITTED_CODONS:
        raise InputError(
            f"{where}: has {sequences:,} sequences of {bases // 3:,} codons, and the limit for a "
            f"model is {MAX_FITTED_CODONS:,} codons in all. Keep a representative subset of the "
            "sequences, or give one gene at a time."
        )


def check_size(where: str, sequences: int, bases: int) -> None:
    if sequences > MAX_SEQUENCES:
        raise InputError(
            f"{where}: has {sequences:,} sequences, and the limit is {MAX_SEQUENCES:,}. "
            "Keep a representative subset."
        )
    if bases > 3 * MAX_CODONS:
        raise InputError(
            f"{where}: has {bases // 3:,} codons, and the limit is {MAX_CODONS:,}. "
            "Give one gene at a time."
        )
