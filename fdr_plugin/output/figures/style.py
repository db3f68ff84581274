"""What all figures look like."""

from typing import Any

# Okabe and Ito's colours. Shape and line style repeat what colour says.
SELECTED, CUT, OTHER = "#D55E00", "#0072B2", "#8C8C8C"
MASKED, BREAKPOINT = "#CC79A7", "#009E73"
CUT_LINE: dict[str, Any] = {"color": CUT, "linewidth": 1, "linestyle": "--"}
STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "text.parse_math": False,  # A name may hold dollar signs.
    "text.usetex": False,
}


def column_limits(length: int) -> tuple[float, float]:
    return 0.5 - 0.01 * length, 0.5 + 1.01 * length


def plain(name: str, most: int = 60) -> str:
    shown = "".join(char if char.isprintable() else " " for char in name)
    return shown if len(shown) <= most else f"…{shown[1 - most :]}"
