"""A test for recombination: columns that are near each other agree more often on a tree.

It is the idea of Bruen, Philippe and Bryant (2006). Each column's own tendency to disagree is
taken out, so that fast stretches of a gene do not count.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .columns import BASE_BITS, Columns, base_counts

_Matrix = NDArray[np.float32]

_MOST_COLUMNS = 800
"""A longer range is thinned, as the work grows with the square."""
_NEAR_CODONS = 10


def linkage_score(columns: Columns, ranges: Sequence[slice] = (slice(None),)) -> float:
    """About standard normal if, within each range, the order of the columns does not matter."""
    total = variance = 0.0
    for part in ranges:
        chosen = np.arange(len(columns))[part]
        if len(chosen) < 6:
            continue
        chosen = chosen[:: -(-len(chosen) // _MOST_COLUMNS)]
        conflict, nearness = (
            _centred(_conflict(columns[chosen])),
            _centred(_nearness(columns[chosen])),
        )
        total -= float(np.vdot(conflict, nearness))
        # The variance over all orders of the columns (Mantel 1967).
        squares = float(np.vdot(conflict, conflict)) * float(np.vdot(nearness, nearness))
        variance += 2 * squares / (len(chosen) * (len(chosen) - 3))
    return total / variance**0.5 if variance > 1e-12 else 0.0


def _conflict(columns: Columns) -> _Matrix:
    """No tree gives all four pairings of two columns' commonest bases without a repeated change.

    The rarest pairing is counted, so that conflict is still graded among many sequences.
    """
    commonest = BASE_BITS[np.argsort(-base_counts(columns.sets), axis=0, kind="stable")[:2]]
    major, minor = ((columns.sets == bits).astype(np.float32) for bits in commonest)
    mixed = major.T @ minor
    rarest = np.minimum(np.minimum(major.T @ major, minor.T @ minor), np.minimum(mixed, mixed.T))
    return np.sqrt(rarest)


def _nearness(columns: Columns) -> _Matrix:
    codons = columns.codons.astype(np.float32)
    apart = np.abs(codons[:, None] - codons)
    # One mutation can change neighbouring bases, so their agreement shows nothing.
    apart[apart <= 1] = 10 * _NEAR_CODONS
    return 1 / (apart + _NEAR_CODONS)


def _centred(matrix: _Matrix) -> _Matrix:
    """With a diagonal of zeros, and rows and columns that sum to zero."""
    size = len(matrix)
    np.fill_diagonal(matrix, 0)
    means = matrix.sum(axis=1) / (size - 2)
    matrix -= means + (means - means.sum() / (size - 1))[:, None]
    np.fill_diagonal(matrix, 0)
    return matrix
