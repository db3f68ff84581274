"""Compares q-values with the level."""

from ..core.arrays import Bools, Floats

_NOISE = 1e-9


def within_level(q_values: Floats, alpha: float) -> Bools:
    """Which q-values are at most alpha. Those above it by float noise alone are set to alpha.

    In floats, 1 - 0.95 exceeds 0.05. Mending the q-value in place means that whoever compares
    the written numbers with alpha gets the same list.
    """
    selected = q_values <= alpha * (1 + _NOISE)
    q_values[selected & (q_values > alpha)] = alpha
    return selected
