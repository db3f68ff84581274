"""What a selection method returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.arrays import Bools, Floats

Exactness = Literal["exact", "lower bound", "to rounding"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Decision:
    """What a method decides about one family of sites."""

    selected: Bools
    q_values: Floats | None = None
    local_fdr: Floats | None = None
    threshold: float | None = None
    threshold_at: Callable[[float], float] | None = None
    """The threshold at any level, where it is not the value of the list's weakest site."""
    exactness: Exactness | None = None
    """Whether fuller input could change the list. By default, exact if every site is there."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON-ready facts particular to the method."""
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Earlier:
    """How evidence was selected from before, which holds unless the user says otherwise."""

    options: Mapping[str, Any] = field(default_factory=dict)
    decision: Decision | None = None
